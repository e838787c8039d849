# As acf() with na.pass, given the series and its lag.
autocorrelation <- function(x, earlier, k = 1) {
  middle <- mean(x, na.rm = TRUE)
  products <- stats::na.omit((x - middle) * (earlier - middle))
  max(-1, min(1, sum(products) / (length(products) + k) / mean((x - middle)^2, na.rm = TRUE)))
}

autoregression <- function(x, ...) as.numeric(stats::filter(x, c(...), method = "recursive"))

# The augmented Dickey-Fuller test, with the p-value of MacKinnon (1994).
dickey_fuller <- function(x, lags = 2, trend = constant, constant = TRUE, time = seq_along(x)) {
  x <- as.numeric(stats::na.omit(x[order(time)]))
  changes <- embed(diff(x), lags + 1)
  at <- seq_len(nrow(changes))
  design <- cbind(x[at + lags], changes[, -1], if (constant) 1, if (trend) at)
  statistic <- coef(summary(lm(changes[, 1] ~ 0 + design)))[1, "t value"]
  case <- 1 + constant + trend
  terms <- if (statistic <= c(-1.04, -1.61, -2.89)[case]) {
    list(c(0.6344, 1.2378, 0.032496), c(2.1659, 1.4412, 0.038269), c(3.2512, 1.6047, 0.049588))
  } else {
    list(c(0.4797, 0.93557, -0.06999, 0.033066), c(1.7339, 0.93202, -0.12745, -0.010368), c(2.5261, 0.61654, -0.37956, -0.060285))
  }
  powers <- max(statistic, c(-19.04, -18.83, -16.18)[case])^(seq_along(terms[[case]]) - 1)
  list(statistic = statistic, p = if (statistic > c(Inf, 2.74, 0.7)[case]) 1 else pnorm(sum(terms[[case]] * powers)))
}

# The difference so many periods after a lasting rise. `direct` and `own` are lists of coefficients, named by their lags.
multiplier <- function(direct, own, last = Inf) {
  if (last == Inf) return(Reduce(`+`, direct) / (1 - Reduce(`+`, own, 0)))
  path <- list()
  for (period in min(as.numeric(names(direct))):last) {
    step <- Reduce(`+`, direct[as.numeric(names(direct)) <= period])
    for (lag in intersect(as.numeric(names(own)), seq_along(path))) step <- step + own[[as.character(lag)]] * path[[lag]]
    path <- c(list(step), path)
  }
  path[[1]]
}

# `ahead` has the regressors' values in each period. The others follow from the regressand of so many periods before:
# they are its `lags`, its `changes`, or the `levels` of which it is the change. The gradient goes on to each period's noise.
forecast_of <- function(model, horizon, ahead = NULL, lags = NULL, changes = NULL, levels = NULL, offset = numeric(horizon), time = seq_len(nobs(model))) {
  estimates <- stats::na.omit(coef(model))
  places <- lapply(list(ahead, lags, changes, levels), function(part) term_places(names(part), names(estimates)))
  ahead <- matrix(as.numeric(unlist(ahead)), horizon)
  history <- outcome_of(model)[order(time)]
  last <- regressors_of(model)[which.max(time), places[[4]]]
  noise <- sqrt(squared_residuals(model) / residual_df(model))
  iterate <- function(b) {
    y <- history
    for (step in seq_len(horizon)) {
      now <- length(y) + 1
      last <- last + y[now - levels]
      values <- c(ahead[step, ], y[now - lags], y[now - changes] - y[now - changes - 1], last)
      y[now] <- sum(b[unlist(places)] * values) + offset[step] + noise * b[length(estimates) + step]
    }
    y[now]
  }
  b <- c(estimates, numeric(horizon))
  estimate(iterate(b), vapply(seq_along(b), function(at) 1e20 * Im(iterate(b + 1e-20i * (seq_along(b) == at))), 0), model)
}

# The mean prediction when a column has these `values`, and the columns in `follow` are made again. Each row keeps its
# fixed effects, which follow the coefficients as they do in the fit.
mean_prediction <- function(model, regressors, column, values, follow, scale = 1) {
  rows <- model$rows
  rows[[column]] <- values
  rows[names(follow)] <- lapply(follow, eval, rows, environment(conclude))
  design <- design_of(model, regressors)
  old <- design(model$rows)
  new <- design(rows)
  family <- if (is.character(model$family)) switch(model$family, negbin = poisson(), logistic = binomial(), probit = binomial("probit")) else model$family
  if (is.null(family)) family <- gaussian()
  link <- if (is.null(model$linear.predictors)) family$linkfun(fitted(model)) else model$linear.predictors
  link <- link + drop((new - old) %*% stats::na.omit(coef(model))) + attr(new, "offset") - attr(old, "offset")
  if (model$absorbed > 0 && !is.null(model$family)) new <- new - old + within_effects(model, old, model$irls_weights)
  if (isTRUE(model$is_ordered)) new[, ncol(new)] <- -1
  shares <- scale * proportions(model_weights(model))
  slopes <- shares * family$mu.eta(link)
  gradient <- colSums(slopes * new)
  if (model$absorbed > 0 && !is.null(model$family)) gradient <- c(gradient, row_noise(model, family, old, gradient, slopes))
  estimate(sum(shares * family$linkinv(link)), gradient, model)
}

# What each row adds to the error of an estimate through the coefficients, and then through the fixed effects.
row_noise <- function(model, family, design, gradient, slopes) {
  w <- model$irls_weights
  mu <- fitted(model)
  used <- colSums(design != 0) > 0
  within <- within_effects(model, design[, used, drop = FALSE], w)
  variance <- if (identical(model$family, "negbin")) mu + mu^2 / coef(model)[["theta"]] else family$variance(mu)
  scores <- model_weights(model) * residuals(model, type = "response") * family$mu.eta(family$linkfun(mu)) / variance
  multipliers <- c(within %*% solve(crossprod(within * sqrt(w)), gradient[used], tol = 0), slopes / w - within_effects(model, cbind(slopes / w), w))
  multipliers * if (is.null(model$noise_by)) sqrt(w) else scores
}

average_slope <- function(model, regressors, column, follow = list()) {
  x <- model$rows[[column]]
  step <- 1e-4 * if (all(x > 0)) pmin(sd(x), as.numeric(x)) else sd(x)
  ends <- lapply(c(1, -1), function(side) mean_prediction(model, regressors, column, x + side * step, follow, 1 / (2 * step)))
  estimate(as.numeric(ends[[1]]) - as.numeric(ends[[2]]), attr(ends[[1]], "gradient") - attr(ends[[2]], "gradient"), model)
}

average_difference <- function(model, regressors, column, from, to, follow = list()) {
  x <- model$rows[[column]]
  at <- function(level) mean_prediction(model, regressors, column, x[which(x == level | as.character(x) == level)[1]], follow)
  at(to) - at(from)
}
