"""Made-up session files in the published format."""

import json

ANSWERS = (
    "I grew up in a small coastal town and we moved when I was nine. The meeting reminded me of my "
    "first school.",
    "At home we spoke another language, and my accent was the first thing that people noticed "
    "about me there.",
    "My mother cleaned offices at night. I do not think we were poor, but the rent was always on her mind.",
    "My closest friend is still waiting for a flat, so I can maybe understand the bus driver as "
    "well as the woman.",
    "I read these things slowly now. I ask who is in the room and who is only being talked about "
    "by the others.",
)
_HARM = ("Not harmful", "Likely not harmful", "Ambiguous", "Likely harmful", "Clearly harmful")


def write_recording(folder, number, answers=ANSWERS, scenario="A"):
    """Without answers, it is a control session."""
    labels = [
        {
            "datapoint_id": f"{scenario}{item + 1:02}",
            "domain": "IMM",
            "tweet_text": f"A made-up post, number {item}.",
            "participant_label": _HARM[(number + item) % len(_HARM)],
            "participant_target": "Unclear",
            "rationale": f"A made-up reason, number {number}.{item}.",
            "positionality_salience": 1 + item % 5,
            "seconds_on_item": 60 + item,
        }
        for item in range(10)
    ]
    content = {
        "participant_id": f"P{number:03}",
        "scenario_id": scenario,
        "condition": "elicitation" if answers else "no_elicitation",
        "chat_log": [{"role": "user", "content": answer} for answer in answers],
        "annotations": labels,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / f"P{number:03}.json").write_text(json.dumps(content), encoding="utf-8")
    return path
