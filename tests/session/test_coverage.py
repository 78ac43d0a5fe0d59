"""A large pool, dealt over laptops that never meet."""

import random
from collections import Counter

from axle_desktop.session.engine import Engine, Setup
from axle_desktop.session.made_up import MadeUpPerson
from axle_desktop.study import templates
from axle_desktop.workflows import exchange, vaults
from tests.support.studies import edited
from tests.support.vaults import bundle_of, merged, update_for_all

POOL, EACH = 300, 20


def host(vault, people):
    with vault.transaction():
        for seed in range(people):
            engine = Engine(vault, vault.versions.current, Setup(), None)
            engine.consent()
            engine.play(MadeUpPerson(random.Random(seed)).action)


def spread(*held):
    counts = Counter(
        label.item for vault in held for each in vault.sessions.stream() for label in each.labels
    )
    return max(counts.values()) - min(counts[f"p{number}"] for number in range(POOL))


def test_an_update_steers_each_laptop_to_different_thin_items(lead, laptop):
    items = [{"id": f"p{number}", "text": f"Post {number}"} for number in range(POOL)]
    changes = {("items",): items, ("design", "labelling", "per_person"): EACH}
    vaults.amend(lead, edited(changes, templates.study("blank")))
    laptops = [laptop(site) for site in ("Hill", "Harbour", "Lake")]
    for each in laptops:
        host(each, 5)
    assert spread(*laptops) >= 2
    exchange.merge(lead, [bundle_of(each) for each in laptops])
    update = update_for_all(lead)
    for each in laptops:
        merged(each, update)
        host(each, 15)
        assert spread(each) <= 2
    assert spread(*laptops) <= 2
