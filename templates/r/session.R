# The folder of this script, under Rscript or source().
script_folder <- function() {
  sourced <- Filter(is.character, lapply(sys.frames(), function(frame) frame$ofile))
  run <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
  path <- c(rev(unlist(sourced)), run)
  if (length(path) && file.exists(path[1])) dirname(normalizePath(path[1])) else getwd()
}

# A file of the project. A script that has been moved looks in the working folder.
project_file <- function(path) {
  places <- c(file.path(script_folder(), project_folder, path), path)
  if (!any(file.exists(places))) stop("cannot find ", path, ": run this from the project's folder", call. = FALSE)
  places[file.exists(places)][1]
}

need_packages <- function(...) {
  absent <- Filter(function(package) !requireNamespace(package, quietly = TRUE), c(...))
  if (length(absent)) stop("this script needs packages: run install.packages(", deparse(absent), ")", call. = FALSE)
}

verdicts <- new.env()

announce <- function(verdict, name, detail) {
  verdicts[[verdict]] <- sum(verdicts[[verdict]], 1)
  cat(sprintf("%-8s %s: %s\n", verdict, encodeString(name), detail))
}

judge <- function(name, summary, faults) {
  if (!length(faults)) return(announce("agrees", name, summary))
  announce("DIFFERS", name, paste(c(summary, faults), collapse = "\n           "))
}

skip <- function(name, reason) announce("SKIPPED", name, encodeString(reason))

conclude <- function() {
  options(old_options)
  counts <- vapply(c("agrees", "DIFFERS", "SKIPPED"), function(verdict) sum(verdicts[[verdict]]), 0)
  cat(sprintf("%d agree, %d differ, %d skipped\n", counts[1], counts[2], counts[3]))
  if (counts[2] > 0) stop("R and repgen disagree", call. = FALSE)
}

# A line for each pair that is further apart than a millionth of its size, or of `scale` if that is larger.
differences <- function(what, r, repgen, scale = 0) {
  if (length(r) != length(repgen)) return(sprintf("R has %d values, and repgen %d", length(r), length(repgen)))
  same <- r == repgen
  if (is.numeric(repgen)) same <- same | is.finite(repgen) & abs(r - repgen) <= 1e-6 * pmax(abs(repgen), scale, na.rm = TRUE)
  same <- same %in% TRUE | is.na(r) & is.na(repgen)
  utils::head(sprintf("%s: R has %s, and repgen %s", encodeString(what), r, repgen)[!same], 10)
}

check_data <- function(name, data, rows) {
  judge(name, paste(nrow(data), "rows"), if (nrow(data) != rows) paste("repgen has", rows, "rows"))
}

# `terms` has repgen's estimate and standard error for each coefficient. `infinite` names those lost to separation.
check_model <- function(name, model, rows, terms, infinite = NULL) {
  estimates <- stats::na.omit(coef(model))
  at <- term_places(names(terms), names(estimates))
  extra <- setdiff(seq_along(estimates), c(at, term_places(infinite, names(estimates))))
  ours <- matrix(as.numeric(unlist(terms)), nrow = 2)
  errors <- sqrt(pmax(diag(model$covariance), 0))[names(estimates)[at]]
  has_error <- !is.na(ours[2, ])
  # In an exact fit, standard errors and zeros are only rounding error.
  largest <- max(abs(ours[1, ]), 0)
  noise <- 1e-6 * pmax(abs(ours[1, ]), largest * (all(ours[2, ] < 1e-9 * largest, na.rm = TRUE) | !has_error))
  summary <- sprintf("%d rows, %d estimates, %d standard errors", nobs(model), length(terms), sum(has_error))
  if (!all(has_error)) summary <- sprintf("%s (repgen withholds %d)", summary, sum(!has_error))
  judge(name, summary, c(
    if (nobs(model) != rows) paste("repgen has", rows, "rows"),
    if (isFALSE(absorbed_rank(model) == model$absorbed)) sprintf("the fixed effects have rank %d in R, and %d in repgen", absorbed_rank(model), model$absorbed),
    sprintf("only R estimates %s", encodeString(names(estimates)[extra])),
    differences(sprintf("estimate of %s", names(terms)), estimates[at], ours[1, ], pmax(ours[2, ], noise, na.rm = TRUE)),
    differences(sprintf("standard error of %s", names(terms))[has_error], errors[has_error], ours[2, has_error], noise[has_error])
  ))
}

# Coefficients are matched by name. fixest adds "fit_" to instrumented ones and I() to powers, and may turn a:b into b:a.
term_places <- function(wanted, known) {
  plain <- function(names) {
    parts <- strsplit(gsub("^fit_|\\bI\\(|[`()]", "", as.character(names)), ":", fixed = TRUE)
    vapply(parts, function(part) paste(sort(part), collapse = ":"), "")
  }
  ifelse(wanted %in% known, match(wanted, known), match(plain(wanted), plain(known)))
}

# repgen reports a sum that cancels down to rounding error as 0.
check_value <- function(name, value, repgen, error = NULL) {
  # It spells out the end of an interval that is unbounded or empty.
  end <- match(repgen, c("\u221e", "\u2212\u221e", "\u2205"))
  if (is.numeric(value) && length(end) && !anyNA(end)) repgen <- c(Inf, -Inf, NA)[end]
  plain <- if (is.character(repgen)) as.character(value) else as.numeric(value)
  scale <- if (is.character(repgen)) 0 else pmax(ifelse(repgen == 0, 1e-3, 0), max(error, 0), 1e-6 * max(abs(repgen), 0, na.rm = TRUE))
  summary <- if (length(plain) == 1) encodeString(format(plain, scientific = 0)) else paste(length(plain), "values")
  found <- if (length(error)) se(value)
  if (length(error)) summary <- sprintf("%s (%s)", summary, format(found, scientific = 0))
  judge(name, summary, c(differences("value", plain, repgen, scale), if (length(error)) differences("standard error", found, error)))
}

check_test <- function(name, test, statistic, p) {
  faults <- differences(c("statistic", "p-value"), c(test$statistic, test$p), c(statistic, p), 1e-3)
  judge(name, sprintf("statistic %g, p-value %g", test$statistic, test$p), faults)
}

# Where they come from resampling or placebos: `tests` has repgen's p-value for each coefficient, and any interval.
check_tests <- function(name, model, tests) {
  judge(name, paste(length(tests), "p-values,", sum(lengths(tests) > 1), "intervals"), unlist(Map(function(term, ours) {
    x <- coefficient(model, term)
    c(differences(paste("p-value of", term), test_of(x)$p, ours[1]),
      if (length(ours) > 1) differences(paste(c("low", "high"), "end for", term), interval(x), ours[-1], se(x)))
  }, names(tests), tests)))
}
