"""How many planted faults reach a narrative, and how many faithful edits.

python -m tests.bench.planted
"""

from axle_desktop import text
from axle_desktop.llm import checking_model
from axle_desktop.llm.entailment import Entailment
from tests.support.edits import EDITS, FAITHFUL
from tests.support.meaning import is_taken


def main():
    entailment = Entailment((checking_model.find() or checking_model.get()).path.parent)
    for kind, edits in EDITS.items():
        worded = [(said, edit) for said, edit in edits if text.folded(said) != text.folded(edit)]
        taken = [each for each in worded if is_taken(*each, entailment)]
        print(f"{kind}: {len(taken)} of {len(worded)} that change a word")
        for said, edit in worded:
            if ((said, edit) in taken) != (kind == FAITHFUL):
                print(f"    {said} > {edit}")


if __name__ == "__main__":
    main()
