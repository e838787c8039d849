# A number with its gradient in one model's coefficients, which arithmetic carries along: the delta method.
estimate <- function(value, gradient, model) structure(unname(value), gradient = gradient, model = model, class = "estimate")
Ops.estimate <- function(e1, e2) if (missing(e2)) smoothly(get(.Generic), e1) else smoothly(get(.Generic), e1, e2)

# Calls `f`, and applies the chain rule with its slopes taken by central differences.
smoothly <- function(f, ...) {
  arguments <- list(...)
  plain <- lapply(arguments, function(x) if (inherits(x, "estimate")) as.numeric(x) else x)
  value <- do.call(f, plain)
  uncertain <- which(vapply(arguments, inherits, NA, "estimate"))
  models <- lapply(arguments[uncertain], attr, "model")
  if (!length(models) || length(value) != 1 || !is.numeric(value)) return(value)
  if (!all(vapply(models, function(model) identical(coef(model), coef(models[[1]])), NA))) return(value)
  gradients <- lapply(uncertain, function(at) {
    step <- 1e-3 * (if (plain[[at]] == 0) 1 else abs(plain[[at]]))
    moved <- function(steps) do.call(f, replace(plain, at, plain[[at]] + steps * step))
    is_sum <- identical(f, `+`) || identical(f, `-`)
    if (is_sum) step <- max(abs(unlist(plain)), 1)
    (8 * (moved(1) - moved(-1)) - (moved(2) - moved(-2))) / (12 * step) * attr(arguments[[at]], "gradient")
  })
  estimate(value, Reduce(`+`, gradients), models[[1]])
}

coefficient <- function(model, name) {
  estimates <- stats::na.omit(coef(model))
  at <- term_places(name, names(estimates))
  estimate(estimates[at], setNames(as.numeric(seq_along(estimates) == at), names(estimates)), model)
}

covariance_of <- function(estimates) {
  gradients <- do.call(rbind, lapply(estimates, attr, "gradient"))
  gradients %*% attr(estimates[[1]], "model")$covariance[colnames(gradients), colnames(gradients)] %*% t(gradients)
}

se <- function(x) sqrt(drop(covariance_of(list(x))))

interval <- function(x, level = attr(x, "model")$level) {
  as.numeric(x) + c(-1, 1) * qt((1 + level) / 2, attr(x, "model")$test_df) * se(x)
}

# The test of one estimate against zero, or a joint test as it is.
test_of <- function(x) {
  if (is.list(x)) return(x)
  statistic <- as.numeric(x) / se(x)
  list(statistic = statistic, p = 2 * pt(-abs(statistic), attr(x, "model")$test_df))
}

# Tests that all of these are zero: F where the model uses t, and otherwise chi-squared. Repeats do not count.
wald_test <- function(...) {
  zeros <- list(...)
  independent <- qr(do.call(cbind, lapply(zeros, attr, "gradient")))
  zeros <- zeros[independent$pivot[seq_len(independent$rank)]]
  scores <- vapply(zeros, function(zero) as.numeric(zero) / se(zero), 0)
  wald <- drop(scores %*% solve(cov2cor(covariance_of(zeros)), scores))
  count <- length(zeros)
  df <- attr(zeros[[1]], "model")$test_df
  list(statistic = if (is.finite(df)) wald / count else wald, p = pf(wald / count, count, df, lower.tail = FALSE))
}

# The prediction of lm() or glm() at one point.
prediction <- function(model, at) {
  estimates <- stats::na.omit(coef(model))
  terms <- delete.response(terms(model))
  design <- model.matrix(terms, model.frame(terms, list2DF(at), xlev = model$xlevels))
  link <- estimate(suppressWarnings(predict(model, list2DF(at))), setNames(design[1, names(estimates)], names(estimates)), model)
  if (inherits(model, "glm")) smoothly(model$family$linkinv, link) else link
}
