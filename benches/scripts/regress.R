# Usage: regress.R FILE FORMULA [CLUSTER]. Prints the table, then x1's estimate and standard error.
suppressMessages({ library(data.table); library(fixest) })
arguments <- commandArgs(trailingOnly = TRUE)
setDTthreads(0)
setFixest_nthreads(0)
errors <- if (length(arguments) > 2) as.formula(paste("~", arguments[3])) else "hetero"
fit <- feols(as.formula(arguments[2]), fread(arguments[1]), vcov = errors, lean = TRUE, notes = FALSE)
table <- coeftable(fit)
print(table)
cat("answer", format(table["x1", 1:2], digits = 15), "\n")
