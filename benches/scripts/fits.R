# Usage: fits.R FILE FORMULA METHOD [CLUSTER]. Prints the median seconds of one more fit, then x1's estimate and error.
suppressMessages({ library(data.table); library(fixest) })
arguments <- commandArgs(trailingOnly = TRUE)
setDTthreads(0)
setFixest_nthreads(0)
rows <- fread(arguments[1])[, `:=`(count = round(exp(y / 5)), positive = as.numeric(y > 0))]
formula <- as.formula(arguments[2])
errors <- if (length(arguments) > 3) as.formula(paste("~", arguments[4])) else "hetero"
fit <- function() switch(arguments[3],
  ols = feols(formula, rows, vcov = errors, lean = TRUE, notes = FALSE),
  poisson = fepois(formula, rows, vcov = errors, lean = TRUE, notes = FALSE),
  logit = feglm(formula, rows, "logit", vcov = errors, lean = TRUE, notes = FALSE)
)
table <- coeftable(fit())
cat("seconds", median(replicate(3, system.time(fit())[["elapsed"]])), "\n")
cat("answer", format(table["x1", 1:2], digits = 15), "\n")
