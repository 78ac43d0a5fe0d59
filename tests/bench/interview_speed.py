"""How long a participant waits, against three plainer ways of using the same model on the same threads.

    AXLE_PUBLISHED=... python -m tests.bench.interview_speed --model smollm2-1.7b --server PATH/llama-server

The ways take turns, interview by interview, so that a change in the machine's load falls on all of them.
"""

import socket
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from statistics import median, quantiles

import psutil
import requests

from axle_desktop.interview import policy
from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.llm import catalogue, chat, devices, native
from axle_desktop.llm.engine import CONTEXT
from axle_desktop.llm.model import Lane, never
from axle_desktop.llm.worker import Worker
from axle_desktop.records.session import Turn
from axle_desktop.study import templates
from axle_desktop.study.interview import TOPIC, dialogue
from axle_desktop.study.terms import Move
from axle_desktop.text import count_words
from axle_desktop.workflows.rehearse import PAUSE_BEFORE_SEND, READING_SECONDS, WORDS_PER_MINUTE
from tests.bench.interviews import arguments, recordings

STUDY = templates.study()
WHOLE_NARRATIVE = "Rewrite these answers as one first-person narrative, in my own words. Add nothing."


class Watched:
    """The worker, with a note of each request that wrote part of a question, and of its peak memory."""

    def __init__(self, worker):
        self.worker, self.forget = worker, worker.forget
        self.calls, self.peak = [], 0

    def complete(self, request, cancelled=never):
        written = self.worker.complete(request, cancelled)
        self.peak = max(self.peak, psutil.Process(self.worker.pid).memory_info().rss)
        if request.lane == Lane.QUESTION and request.start is not None:
            self.calls.append((request, written.written))
        return written


@contextmanager
def timed(seconds):
    began = time.perf_counter()
    yield
    seconds.append(time.perf_counter() - began)


def ours(model, recording, times):
    """Returns the turns, and for each question the requests that worded it."""
    interviewer = Interviewer(STUDY, recording.scenario, model)
    turns, question, wordings = (), interviewer.opening(), []
    interviewer.prepare((), None)
    interviewer.wait_idle(READING_SECONDS)
    for answer in [exchange.answer for exchange in recording.exchanges][: STUDY.interview.answers]:
        interviewer.prepare(turns, question)
        model.calls.clear()
        for typed in range(1, len(answer) + 1):
            interviewer.wait_idle(count_words(answer) * 60 / WORDS_PER_MINUTE / len(answer))
            with timed(times["keystroke"]):
                interviewer.typing(turns, question, answer[:typed])
        interviewer.wait_idle(PAUSE_BEFORE_SEND)
        turns += (Turn(question, answer),)
        question = interviewer.reply(turns)
        if question.move != Move.CLOSE:
            times["ours"].append(question.wait_s)
            wordings.append([call for call in model.calls if call[0].talk == model.calls[-1][0].talk])
    times["our narrative"].append(interviewer.narrative(turns).wait_s)
    interviewer.close()
    return turns, wordings


def papers_way(llama, scenario, turns, times):
    """One unchecked try a turn. The part of the system prompt that never changes is left cached."""
    (_, instruction), *examples = dialogue(STUDY.prompts["interviewer"])
    fixed = "\n".join([instruction, *(f"{role}: {content}" for role, content in examples)])
    llama.create_chat_completion(
        [{"role": "system", "content": fixed}, {"role": "user", "content": ""}], max_tokens=1
    )
    history = []
    for count, turn in enumerate(turns[: STUDY.interview.answers - 1], 1):
        plan = policy.plan(STUDY, scenario, turns[:count])
        aim = STUDY.prompts[plan.move].replace(TOPIC, plan.axis.topic if plan.axis else "")
        state = f"Turn {count}. Covered: {', '.join(policy.covered(STUDY, turns[:count]))}. {aim}"
        history += [
            {"role": "assistant", "content": turn.question.text},
            {"role": "user", "content": turn.answer},
        ]
        with timed(times["paper"]):
            messages = [{"role": "system", "content": f"{fixed}\n{state}"}, *history]
            llama.create_chat_completion(messages, temperature=0.3, max_tokens=60, stop=["?"], seed=0)


def in_one_go(llama, turns, times):
    said = "\n\n".join(turn.answer for turn in turns)
    most = len(llama.tokenize(said.encode()))
    with timed(times["one go"]):
        messages = [{"role": "system", "content": WHOLE_NARRATIVE}, {"role": "user", "content": said}]
        llama.create_chat_completion(messages, temperature=0.3, max_tokens=most, seed=0)


def bare_token(llama):
    """The time to decode one token at the end of whatever is cached."""
    seconds = []
    for token in llama.tokenize(b"one two three four five six seven eight"):
        with timed(seconds):
            llama.eval([token])
    return median(seconds)


@contextmanager
def server(program, model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"-m": model.path, "-t": devices.threads(), "-c": CONTEXT[Lane.QUESTION], "-np": 1, "-ngl": 0}
    command = [program, "--host", "127.0.0.1", "--port", port, "-fa", "off", *sum(settings.items(), ())]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    if requests.get(f"http://127.0.0.1:{port}/health").ok:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/completion"
        finally:
            process.kill()


def served(url, template, wordings, times):
    """Our own prompts, sent after Send, each for as many tokens as we wrote."""

    def send(messages, start, tokens):
        prompt = "".join(text for text, _ in template.pieces(messages, start))
        body = {
            "prompt": prompt,
            "n_predict": tokens,
            "cache_prompt": True,
            "ignore_eos": True,
            "temperature": 0.3,
        }
        return requests.post(url, json=body).json()["timings"]

    for calls in filter(None, wordings):
        first = calls[0][0]
        send([*first.fixed, *first.talk[:-1], ("user", "")], None, 1)
        with timed(times["server"]):
            for request, tokens in calls:
                timings = send(request.fixed + request.talk, request.start, tokens)
        times["server token"].append(timings["predicted_per_token_ms"] / 1000)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--server", help="the llama-server program; without it that row is left out")
    options = parser.parse_args()
    model, times = catalogue.resolve(options.model), defaultdict(list)
    native.start(gpu=False)
    from llama_cpp import Llama

    threads = {"n_threads": devices.threads(), "n_threads_batch": devices.threads()}
    llama = Llama(str(model.path), n_ctx=4096, flash_attn=False, verbose=False, **threads)
    template = chat.Template(llama.metadata["tokenizer.chat_template"])
    with ExitStack() as stack:
        watched = Watched(stack.enter_context(Worker(model, devices.CPU)))
        url = options.server and stack.enter_context(server(options.server, model))
        for recording in recordings(options.scenarios):
            turns, wordings = ours(watched, recording, times)
            papers_way(llama, recording.scenario, turns, times)
            times["token"].append(token := bare_token(llama))
            times["bare"] += [token * sum(tokens for _, tokens in calls) for calls in wordings if calls]
            in_one_go(llama, turns, times)
            if url:
                served(url, template, wordings, times)
            print(
                recording.participant,
                {name: round(median(each), 3) for name, each in times.items()},
                flush=True,
            )
    report(times, watched.peak)


def report(times, peak):
    middle = {name: median(seconds) for name, seconds in times.items() if seconds}
    print(f"{devices.threads()} threads, {len(times['ours'])} questions, longest {max(times['ours']):.2f} s")
    for name, mine, other in [
        ("Wait after Send, against the paper's way", "ours", "paper"),
        ("Wait after Send, against llama-server", "ours", "server"),
        ("Wait after Send, against bare decoding of its tokens", "ours", "bare"),
        ("Wait for the narrative, against writing it in one go", "our narrative", "one go"),
    ]:
        if other in middle:
            print(
                f"{name}: {middle[mine]:.2f} s / {middle[other]:.2f} s = {middle[mine] / middle[other]:.2f}"
            )
    print(f"A keystroke takes {quantiles(times['keystroke'], n=100)[-1] * 1000:.2f} ms (99th centile)")
    tokens = (
        f"{middle[name] * 1000:.0f} ms ({name})" for name in ("token", "server token") if name in middle
    )
    print(f"Time to decode: {', '.join(tokens)}. If they differ much, the builds aren't comparable.")
    print(f"The worker's peak memory: {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
