# Reproduces the report's primary results, in base R, from the CSV export:
#   axle export SOURCE --format csv --raw --out data
#   Rscript primary.R data
folder <- c(commandArgs(trailingOnly = TRUE), ".")[1]
read <- function(name) {
  table <- read.csv(file.path(folder, name), colClasses = "character", na.strings = "", encoding = "UTF-8",
                    check.names = FALSE)
  names(table)[1] <- "session"  # A file that was saved for spreadsheets begins with a mark of its encoding.
  table
}
people <- subset(read("sessions.csv"), excluded == "FALSE" & is.na(excluded_by_plan))
labels <- subset(read("annotations.csv"), declined == "FALSE" & attention_check == "FALSE")
{% if sessions %}
# The report is on a part of the data.
people <- people[people$session %in% {{ sessions }}, ]
labels <- labels[labels$item %in% {{ items }}, ]
{% endif %}
labels <- labels[labels$session %in% people$session, ]
labels$study_version <- people$study_version[match(labels$session, people$session)]
people$session_minutes <- as.numeric(people$session_seconds) / 60

# A column's values: for a choice between two, whether it is the `counted` option.
answer <- function(rows, column, counted = NULL, asked = column, versions = rows$study_version, numeric = TRUE) {
  value <- ifelse(is.na(rows[[asked]]) | !rows$study_version %in% versions, NA, rows[[column]])
  if (!is.null(counted)) return(as.numeric(value == counted))
  if (numeric) as.numeric(type.convert(value, as.is = TRUE)) else value
}
by_person <- function(value) as.numeric(tapply(value, labels$session, mean, na.rm = TRUE)[people$session])

# Least squares with HC2 errors and Bell-McCaffrey degrees of freedom. A missing covariate has its own column.
compare <- function(key, y, pair, covariates) {
  kept <- !is.na(y)
  dummies <- function(x) outer(x, unique(x), "==") + 0
  columns <- lapply(covariates, function(x) {
    x <- x[kept]
    if (is.numeric(x)) cbind(replace(x, is.na(x), 0), is.na(x)) else dummies(replace(x, is.na(x), ""))
  })
  arm <- people$arm[kept]
  others <- outer(arm, setdiff(arm, pair), "==")
  rest <- qr(do.call(cbind, c(list(rep(1, sum(kept)), others), columns)))
  own <- qr.resid(rest, as.numeric(arm == pair[1]))
  weight <- own / sum(own^2)
  basis <- cbind(qr.Q(rest)[, seq_len(rest$rank)], own / sqrt(sum(own^2)))
  leverage <- rowSums(basis^2)
  residual <- y[kept] - basis %*% crossprod(basis, y[kept])
  scaled <- ifelse(leverage < 1 - 1e-9, weight^2 / (1 - leverage), 0)
  dof <- sum(scaled * (1 - leverage))^2 / (sum(scaled^2 * (1 - 2 * leverage)) + sum(crossprod(basis * scaled, basis)^2))
  difference <- sum(weight * y[kept])
  se <- sqrt(sum(scaled * residual^2))
  data.frame(key, difference, low = difference - qt(0.975, dof) * se, high = difference + qt(0.975, dof) * se,
             p = 2 * pt(-abs(difference / se), dof))
}

# Pearson's chi-square, with whole people shuffled within their block. R's random numbers give a slightly other p.
shuffle <- function(key, rows, value, pair, several) {
  kept <- !is.na(value) & rows$arm %in% pair
  chosen <- if (several) strsplit(value[kept], ";", fixed = TRUE) else as.list(value[kept])
  counts <- unclass(table(rep(rows$session[kept], lengths(chosen)), unlist(chosen)))
  who <- people[match(rownames(counts), people$session), ]
  statistic <- function(first) suppressWarnings(chisq.test(rowsum(counts, first), correct = FALSE)$statistic)
  first <- as.numeric(who$arm == pair[1])
  set.seed(1)
  null <- replicate({{ permutations }}, statistic(ave(first, addNA(who$scenario), FUN = function(x) x[sample.int(length(x))])))
  data.frame(key, difference = NA, low = NA, high = NA, p = mean(c(TRUE, null >= statistic(first) - 1e-9)))
}

{% if tests %}
results <- rbind(
{% for test in tests %}
  {{ test }}{{ "," if not loop.last else "" }}
{% endfor %}
)
results$p_corrected <- p.adjust(results$p, {{ correction }})
write.csv(results, row.names = FALSE)
{% else %}
message("The plan has no primary test.")
{% endif %}
