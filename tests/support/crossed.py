"""Simulated answers with crossed effects of person and item, and R's fits of them."""

import io
import subprocess

import numpy as np
import pandas as pd

from axle_desktop.analysis import mixed

_R = {
    "scale": "library(ordinal); fit <- function() clmm(factor(scale) ~ arm + (1|person) + (1|item), d)",
    "yes": "library(lme4); fit <- function() glmer(yes ~ arm + (1|person) + (1|item), d, binomial)",
    "number": "library(lme4); fit <- function() lmer(number ~ arm + (1|person) + (1|item), d)",
}
_REPORT = """
seconds <- sum(system.time(m <- fit())[1:2])
row <- coef(summary(m))["arm", ]
deviation <- function(name) attr(VarCorr(m)[[name]], "stddev")
cat(row[1], row[2], deviation("person"), deviation("item"), seconds)
"""


def simulated(seed, people=104, items=30, each=10, effect=0.7, item_sd=0.76):
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), each)
    item = np.concatenate([rng.choice(items, each, replace=False) for _ in range(people)])
    arm = person % 2
    lean = effect * arm + rng.normal(0, 1.6, people)[person] + rng.normal(0, item_sd, items)[item]
    lean += rng.logistic(size=len(lean))
    answers = {"scale": np.searchsorted([-2, -0.5, 0.8, 2.5], lean), "yes": (lean > 0.3) * 1, "number": lean}
    return pd.DataFrame({"person": person, "item": item, "arm": arm, **answers})


def by_axle(data, kind):
    """The arm's estimate and standard error, and the deviations of people and of items."""
    model = mixed.linear if kind == "number" else mixed.cumulative_logit
    fit = model(
        data[kind].to_numpy(), data[["arm"]].to_numpy(float), data.person.to_numpy(), data["item"].to_numpy()
    )
    return np.array([fit.parameters[-3], np.sqrt(fit.covariance[-3, -3]), *fit.deviations])


def by_r(data, kind, most_seconds=0):
    """The same, and the fit's processor time. Past `most_seconds` of that, R is stopped and this raises."""
    script = (
        f'd <- read.csv(file("stdin")); d$person <- factor(d$person); d$item <- factor(d$item); {_R[kind]}'
    )
    command = ["Rscript", "-e", script + _REPORT]
    if most_seconds:
        command = ["prlimit", f"--cpu={most_seconds}", *command]
    done = subprocess.run(command, input=data.to_csv(), capture_output=True, text=True, check=True)
    *figures, seconds = np.loadtxt(io.StringIO(done.stdout))
    return np.array(figures), seconds
