# A number with its gradient in one model's coefficients, which arithmetic carries along: the delta method.
# `path` gives its value when the coefficients shift. It is a straight line, unless it is a function of one estimate.
estimate <- function(value, gradient, model, path = function(shift) value + sum(gradient * shift[seq_along(gradient)])) {
  structure(value <- unname(value), gradient = gradient, model = model, path = path, class = "estimate")
}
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
  slopes <- vapply(uncertain, function(at) {
    step <- 1e-3 * (if (plain[[at]] == 0) 1 else abs(plain[[at]]))
    moved <- function(steps) do.call(f, replace(plain, at, plain[[at]] + steps * step))
    is_sum <- identical(f, `+`) || identical(f, `-`)
    if (is_sum) step <- max(abs(unlist(plain)), 1)
    (8 * (moved(1) - moved(-1)) - (moved(2) - moved(-2))) / (12 * step)
  }, 0)
  gradient <- drop(gradients_of(arguments[uncertain]) %*% slopes)
  if (!move_together(arguments[uncertain])) return(estimate(value, gradient, models[[1]]))
  estimate(value, gradient, models[[1]], function(shift) {
    suppressWarnings(do.call(f, replace(plain, uncertain, lapply(arguments[uncertain], function(x) attr(x, "path")(shift)))))
  })
}

# A column for each. That of a forecast is longer, since it goes on to the noise of each period ahead.
gradients_of <- function(estimates) {
  gradients <- lapply(estimates, attr, "gradient")
  do.call(cbind, lapply(gradients, function(gradient) c(unname(gradient), numeric(max(lengths(gradients)) - length(gradient)))))
}

# Whether they are all functions of one estimate.
move_together <- function(estimates) qr(gradients_of(estimates), tol = 1e-10)$rank < 2

# A product or a ratio of odds, rates or risks is taken on the scale of logarithms.
positive_product <- function(f, x, y) {
  if (move_together(list(x, y))) return(smoothly(f, x, y))
  smoothly(exp, smoothly(if (identical(f, `*`)) `+` else `-`, smoothly(log, x), smoothly(log, y)))
}

coefficient <- function(model, name) {
  estimates <- stats::na.omit(coef(model))
  at <- term_places(name, names(estimates))
  estimate(estimates[at], setNames(as.numeric(seq_along(estimates) == at), names(estimates)), model)
}

# A model's covariance times some gradients. Future noise is independent, and its entries are in standard deviations.
times_covariance <- function(model, gradients) {
  estimated <- names(stats::na.omit(coef(model)))
  own <- seq_along(estimated)
  gradients[own, ] <- model$covariance[estimated, estimated] %*% gradients[own, , drop = FALSE]
  if (isTRUE(model$absorbed > 0)) gradients[-own, ] <- 0
  gradients
}

# How many times larger the noise in absorbed effects makes a variance. An average's gradient ends with its row_noise.
noise_ratio <- function(gradient, model) {
  noise <- gradient[-seq_along(stats::na.omit(coef(model)))]
  if (!isTRUE(model$absorbed > 0) || !any(noise != 0)) return(1)
  noise <- matrix(noise, ncol = 2)
  ways <- if (length(model$noise_by)) model$noise_by else list(seq_len(nrow(noise)))
  variance <- function(errors) {
    by <- function(keys) sum(rowsum(errors, group_numbers(keys))^2)
    if (length(ways) > 1) by(ways[1]) + by(ways[2]) - by(ways) else by(ways)
  }
  ratio <- variance(rowSums(noise)) / variance(noise[, 1])
  if (is.finite(ratio) && ratio > 0) ratio else 1
}

covariance_of <- function(estimates) {
  model <- attr(estimates[[1]], "model")
  gradients <- gradients_of(estimates)
  crossprod(gradients, times_covariance(model, gradients)) * tcrossprod(sqrt(apply(gradients, 2, noise_ratio, model)))
}

se <- function(x) sqrt(drop(covariance_of(list(x))))

# Its value when the estimate that it is a function of moves by so many standard errors.
moved_by <- function(x) {
  gradient <- attr(x, "gradient")
  direction <- drop(times_covariance(attr(x, "model"), cbind(gradient)))
  direction <- direction * se(x) / sum(direction * gradient)
  function(errors) attr(x, "path")(errors * direction)
}

# The least and greatest values over the interval of that estimate.
interval <- function(x, level = attr(x, "model")$level) {
  if (is.list(x)) return(x$ends(level))
  inference <- attr(x, "model")$inference
  reach <- if (!is.null(inference)) inference$reach(x, level)
  if (is.null(reach)) reach <- c(-1, 1) * qt((1 + level) / 2, attr(x, "model")$test_df)
  # The interval of a negative binomial's theta is found on the scale of logarithms.
  model <- attr(x, "model")
  if (identical(model$family, "negbin") && identical(which(unname(attr(x, "gradient")) != 0), length(stats::na.omit(coef(model))))) {
    share <- sign(sum(attr(x, "gradient"))) * sqrt(model$covariance["theta", "theta"]) / coef(model)[["theta"]]
    reach <- expm1(reach * share) / share
  }
  if (!all(is.finite(reach))) return(as.numeric(x) + reach * se(x))
  turn <- function(maximum) suppressWarnings(optimize(moved_by(x), reach, maximum = maximum, tol = 1e-14))$objective
  range(vapply(reach, moved_by(x), 0), turn(FALSE), turn(TRUE), finite = TRUE)
}

# The test of one estimate, or a joint test as it is. Newton's method finds how many standard errors away the null
# value lies. If it is never reached, as 0 is not by 1 / b, the delta method serves.
test_of <- function(x, against = 0) {
  if (is.list(x)) return(x)
  model <- attr(x, "model")
  if (!is.null(model$placebo_p)) return(list(p = model$placebo_p(attr(x, "gradient"))))
  gap <- function(errors) moved_by(x)(errors) - against
  errors <- 0
  for (round in 1:200) {
    step <- gap(errors) / ((gap(errors + 1e-5) - gap(errors - 1e-5)) / 2e-5)
    if (!is.finite(step) || abs(step) < 1e-10 * abs(errors)) break
    while (!isTRUE(abs(gap(errors - step)) <= abs(gap(errors)))) step <- step / 2
    errors <- errors - step
  }
  is_reached <- abs(gap(errors)) <= 1e-8 * abs(gap(0)) && abs(errors) < 1e8
  statistic <- if (is_reached) -errors else gap(0) / se(x)
  p <- if (!is.null(model$inference)) model$inference$p_of(attr(x, "gradient"), se(x))
  list(statistic = statistic, p = if (is.null(p)) 2 * pt(-abs(statistic), model$test_df) else p(statistic))
}

# Tests that all of these are zero: F where the model uses t, and otherwise chi-squared. Repeats do not count.
wald_test <- function(...) {
  zeros <- list(...)
  independent <- qr(gradients_of(zeros))
  zeros <- zeros[independent$pivot[seq_len(independent$rank)]]
  scores <- vapply(zeros, function(zero) test_of(zero)$statistic, 0)
  wald <- drop(scores %*% solve(cov2cor(covariance_of(zeros)), scores))
  count <- length(zeros)
  df <- attr(zeros[[1]], "model")$test_df
  inference <- attr(zeros[[1]], "model")$inference
  p <- if (!is.null(inference)) inference$joint(scores * vapply(zeros, se, 0), t(gradients_of(zeros)))
  list(statistic = if (is.finite(df)) wald / count else wald, p = if (is.null(p)) pf(wald / count, count, df, lower.tail = FALSE) else p)
}

# The prediction of lm() or glm() at one point.
prediction <- function(model, at) {
  estimates <- stats::na.omit(coef(model))
  terms <- delete.response(terms(model))
  design <- model.matrix(terms, model.frame(terms, list2DF(at), xlev = model$xlevels))
  link <- estimate(suppressWarnings(predict(model, list2DF(at))), setNames(design[1, names(estimates)], names(estimates)), model)
  if (inherits(model, "glm")) smoothly(model$family$linkinv, link) else link
}
