"""A whole study: everything that is read from its folder and frozen in a version."""

from typing import Annotated

from pydantic import Field

from axle_desktop.errors import BadInput
from axle_desktop.study.design import Design, Item, Scenario
from axle_desktop.study.interview import Interview
from axle_desktop.study.terms import Part, Prose
from axle_desktop.study.wording import Wording

MOST_ITEMS = 20_000


class Study(Part):
    design: Design
    text: Wording
    interview: Interview
    items: Annotated[tuple[Item, ...], Field(max_length=MOST_ITEMS)]
    prompts: dict[str, Prose]
    """By file name without its ending: the defaults, with the study's own laid over them."""

    def scenario(self, scenario_id: str) -> Scenario:
        for scenario in self.design.scenarios:
            if scenario.id == scenario_id:
                return scenario
        known = ", ".join(scenario.id for scenario in self.design.scenarios)
        raise BadInput(f"The study has no scenario {scenario_id}. It has {known}.")

    def items_of(self, scenario_id: str) -> tuple[Item, ...]:
        """A scenario's items, in the order in which they are shown."""
        return tuple(item for item in self.items if item.scenario == scenario_id)
