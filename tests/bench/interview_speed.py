"""How long a participant waits, against plainer ways of using the same model on the same threads.

    AXLE_PUBLISHED=... python -m tests.bench.interview_speed --model smollm3-3b --server PATH/llama-server

The ways take turns, interview by interview, so that a change in the machine's load falls on all of them.
"""

import socket
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import pairwise
from statistics import median

import numpy as np
import psutil
import requests

from axle_desktop.interview import policy, trial
from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.llm import catalogue, devices, native
from axle_desktop.llm.model import CONTEXT, Lane
from axle_desktop.llm.worker import Worker
from axle_desktop.placeholders import fill
from axle_desktop.records.session import Turn
from axle_desktop.study import templates
from axle_desktop.study.interview import dialogue
from axle_desktop.study.terms import Move
from axle_desktop.text import count_words
from axle_desktop.workflows.rehearse import READING_SECONDS, WORDS_PER_MINUTE
from tests.bench.interviews import arguments, recordings

STUDY = templates.study()
FIXED = [
    {"role": role, "content": content}
    for role, content in dialogue(fill(STUDY.prompts["interviewer"], language="English"))
]
WHOLE_NARRATIVE = "Rewrite these answers as one first-person narrative, in my own words. Add nothing."
ONE_QUESTION = {"temperature": 0.3, "max_tokens": 60, "stop": ["?"], "seed": 0}
NO_THINKING = " /no_think"


@contextmanager
def timed(seconds):
    began = time.perf_counter()
    yield
    seconds.append(time.perf_counter() - began)


def ours(worker, recording, pause, times, sources):
    """Type the answers as `axle rehearse` does. Returns the turns."""
    with closing(Interviewer(STUDY, recording.scenario, worker)) as interviewer:
        turns, question = (), interviewer.opening()
        interviewer.prepare((), None)
        interviewer.wait_idle(READING_SECONDS)
        for answer in [exchange.answer for exchange in recording.exchanges][: STUDY.interview.answers]:
            interviewer.prepare(turns, question)
            for typed in range(1, len(answer) + 1):
                interviewer.wait_idle(count_words(answer) * 60 / WORDS_PER_MINUTE / len(answer))
                with timed(times["keystroke"]):
                    interviewer.typing(turns, question, answer[:typed])
            interviewer.wait_idle(pause)
            turns += (Turn(question, answer),)
            question = interviewer.reply(turns)
            if question.move != Move.CLOSE:
                times[f"question, pause {pause:g}"].append(question.wait_s)
                sources[f"{question.source}, pause {pause:g}"] += 1
        times[f"narrative, pause {pause:g}"].append(interviewer.narrative(turns).wait_s)
        times["megabytes"].append(psutil.Process(worker.pid).memory_info().rss / 1e6)
    return turns


def aim(question):
    topics = {axis.id: axis.topic for axis in STUDY.interview.axes}
    return fill(STUDY.prompts.get(question.move, ""), topic=topics.get(question.axis, ""))


def papers_way(llama, turns, times):
    """One unchecked try a turn. The part of the system prompt that never changes is left cached."""
    fixed = "\n".join(f"{each['role']}: {each['content']}" for each in FIXED) + NO_THINKING
    llama.create_chat_completion(
        [{"role": "system", "content": fixed}, {"role": "user", "content": ""}], max_tokens=1
    )
    history = []
    for count, turn in enumerate(turns[:-1], 1):
        covered = ", ".join(policy.covered(STUDY, turns[:count]))
        state = f"Turn {count}. Covered: {covered}. {aim(turns[count].question)}"
        history += [{"role": "assistant", "content": turn.question.text}]
        history += [{"role": "user", "content": turn.answer}]
        with timed(times["the paper's way"]):
            messages = [{"role": "system", "content": f"{fixed}\n{state}"}, *history]
            llama.create_chat_completion(messages, **ONE_QUESTION)


def in_one_go(llama, turns, times):
    said = "\n\n".join(turn.answer for turn in turns)
    messages = [
        {"role": "system", "content": WHOLE_NARRATIVE + NO_THINKING},
        {"role": "user", "content": said},
    ]
    with timed(times["a narrative in one go"]):
        llama.create_chat_completion(
            messages, temperature=0.3, max_tokens=len(llama.tokenize(said.encode())), seed=0
        )


def binding(model):
    native.start(gpu=False)
    from llama_cpp import Llama
    from llama_cpp.llama_chat_format import Jinja2ChatFormatter

    threads = {"n_threads": devices.threads(), "n_threads_batch": devices.threads()}
    llama = Llama(str(model.path), n_ctx=4096, flash_attn=False, verbose=False, **threads)
    llama.chat_handler = Jinja2ChatFormatter(
        llama.metadata["tokenizer.chat_template"],
        llama.detokenize([llama.token_eos()], special=True).decode(),
        "",
    ).to_chat_handler()
    return llama


@contextmanager
def server(program, model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"-m": model.path, "-t": devices.threads(), "-c": CONTEXT[Lane.QUESTION], "-np": 1, "-ngl": 0}
    command = [program, "--host", "127.0.0.1", "--port", port, "--jinja", *sum(settings.items(), ())]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    if requests.get(f"http://127.0.0.1:{port}/health").ok:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1/chat/completions"
        finally:
            process.kill()


def served(url, turns, times):
    """Our own prompt, cached, with the answer sent after Send: one unchecked try."""

    def send(message, **options):
        messages = [*FIXED, {"role": "user", "content": message}]
        body = {"messages": messages, "chat_template_kwargs": {"enable_thinking": False}, **options}
        requests.post(url, json=body).raise_for_status()

    send("", max_tokens=1)
    for turn, following in pairwise(turns):
        with timed(times["llama-server"]):
            send(f"{turn.answer}\n\n{aim(following.question)}", **ONE_QUESTION)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--server", help="the llama-server program; without it that row is left out")
    parser.add_argument("--pauses", default="0,2", help="seconds between the last key and Send")
    options = parser.parse_args()
    model, times, sources = catalogue.resolve(options.model), defaultdict(list), Counter()
    llama = binding(model)
    with Worker(model, devices.CPU) as worker:
        times["the trial question"].append(trial.timed_question(STUDY, cache(worker.complete))[1])
        for recording in recordings(options):
            for pause in map(float, options.pauses.split(",")):
                turns = ours(worker, recording, pause, times, sources)
            papers_way(llama, turns, times)
            in_one_go(llama, turns, times)
            if options.server:
                with server(options.server, model) as url:
                    served(url, turns, times)
            report(times, sources)


def report(times, sources):
    print(f"On {devices.threads()} threads. Questions: {dict(sources)}")
    middle = {name: median(each) for name, each in times.items() if name not in ("megabytes", "keystroke")}
    for name, seconds in middle.items():
        print(f"{name}: median {seconds:.2f} s, 95th percentile {np.percentile(times[name], 95):.2f} s")
        others = {"question": ("the trial question", "the paper's way", "llama-server")}
        others["narrative"] = ("a narrative in one go",)
        for other in others.get(name.partition(",")[0], ()):
            if other in middle:
                print(f"    {seconds / middle[other]:.2f} of {other}")
    print(f"A keystroke takes {np.percentile(times['keystroke'], 99) * 1000:.2f} ms (99th percentile)")
    print(f"The model's process holds up to {max(times['megabytes']):,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
