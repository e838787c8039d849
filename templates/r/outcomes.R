# A fit that sandwich can use: its named `coefficients`, each row's `scores`, and the `inverse` of their slope.
# `classical` is what vcov() gives. `uncounted` parameters cost no degree of freedom.
solved <- function(coefficients, scores, inverse, classical, ...) {
  methods <- list(
    estfun = function(x, ...) x$scores, bread = function(x, ...) x$inverse * nobs(x), vcov = function(object, ...) object$classical,
    vcovHC = function(x, type, ...) sandwich::sandwich(x) * if (type == "HC1") nobs(x) / residual_df(x) else 1
  )
  for (name in names(methods)) registerS3method(name, "solved", methods[[name]], envir = asNamespace("sandwich"))
  kept <- names(coefficients)[!is.na(coefficients)]
  dimnames(inverse) <- dimnames(classical) <- list(kept, kept)
  colnames(scores) <- kept
  structure(list(coefficients = coefficients, scores = scores, inverse = inverse, classical = classical, nobs = nrow(scores),
    call = sys.call(sys.parent()), ...), class = "solved")
}

# The columns of a design that are not collinear with those before them.
independent_columns <- function(x) {
  decomposed <- qr(x)
  x[, sort(decomposed$pivot[seq_len(decomposed$rank)]), drop = FALSE]
}

# MASS::glm.nb, or fixest::fenegbin with fixed effects, and theta after the coefficients.
negative_binomial <- function(formula, data, weights = rep(1, nrow(data))) {
  slopes <- function(y, mu, theta) digamma(y + theta) - digamma(theta) - log1p(mu / theta) + (mu - y) / (theta + mu)
  control <- glm.control(epsilon = 1e-13, maxit = 200)
  fit_counts <- function(formula, weights = w) do.call(MASS::glm.nb, list(formula, data, weights = weights, control = control))
  counted <- if (is.null(data$.singleton)) TRUE else !data$.singleton
  w <- weights / mean(weights)
  if ("|" %in% all.names(formula[[3]])[1]) {
    if (any(w != 1) || !all(counted)) stop("fixest::fenegbin takes no weights, and counts every row")
    fit <- fixest::fenegbin(formula, data, fixef.tol = 1e-10, deriv.tol = 1e-9, opt.control = list(rel.tol = 1e-14), notes = FALSE, warn = FALSE)
    scores <- fit$scores
    inverse <- solve(fit$hessian)
  } else {
    fit <- suppressWarnings(fit_counts(formula, w * counted))
    theta <- fit$theta
    if (!all(counted)) fit <- do.call(glm, list(formula, MASS::negative.binomial(theta), data, weights = w, control = control, method = fit_fully))
    fit$theta <- theta
    x <- model.matrix(fit)[, !is.na(coef(fit)), drop = FALSE]
    mu <- fitted(fit)
    information <- trigamma(theta) - trigamma(fit$y + theta) - mu / (theta * (theta + mu)) + (mu - fit$y) / (theta + mu)^2
    scores <- w * cbind(x * theta * (fit$y - mu) / (theta + mu), counted * slopes(fit$y, mu, theta))
    inverse <- rbind(cbind(solve(crossprod(x * sqrt(w * theta * mu / (theta + mu)))), 0), c(rep(0, ncol(x)), 1 / sum(w * counted * information)))
  }
  y <- eval(formula[[2]], data, environment(formula))
  likelihood <- function(fit) sum(w * (lgamma(y + fit$theta) - lgamma(fit$theta) - lgamma(y + 1) + y * log(fitted(fit) / (fit$theta + fitted(fit))) - fit$theta * log1p(fitted(fit) / fit$theta)))
  shift <- if (length(fit$offset) > 1) fit$offset else 0 * y
  null <- suppressWarnings(fit_counts(bquote(c(.(y)) ~ offset(.(shift)))))
  solved(c(coef(fit)[names(coef(fit)) != ".theta"], theta = unname(fit$theta)), scores, inverse, inverse * mean(w[counted]),
    family = "negbin", uncounted = 1, weights = weights, fixef_id = fit$fixef_id,
    irls_weights = w * fitted(fit) * (fit$theta + y) / (fit$theta + fitted(fit))^2, fitted.values = fitted(fit), residuals = y - fitted(fit),
    log_likelihood = likelihood(fit), pseudo_r2 = 1 - likelihood(fit) / likelihood(null))
}

# quantreg::rq, with the sandwich of `se = "nid"`. Of several equally good fits, the lowest is wanted.
quantile_regression <- function(formula, data, tau, weights = rep(1, nrow(data))) {
  frame <- model.frame(formula, data, drop.unused.levels = TRUE)
  outcome <- model.response(frame)
  y <- outcome - if (is.null(model.offset(frame))) 0 else model.offset(frame)
  x <- independent_columns(model.matrix(formula, frame))
  solution <- function(x, tau) suppressWarnings(quantreg::rq.fit(x * weights, y * weights, tau * (1 - 1e-8)))$coefficients
  loss <- function(residuals) sum(weights * residuals * (tau - (residuals < 0)))
  width <- quantreg::bandwidth.rq(tau, nrow(x))
  while (width >= min(tau, 1 - tau)) width <- width / 2
  gaps <- drop(weights * x %*% (solution(x, tau + width) - solution(x, tau - width)))
  margin <- min(sqrt(.Machine$double.eps), 1e-6 * mean(abs(gaps)))
  inverse <- solve(crossprod(x * weights * sqrt(ifelse(gaps > 2 * margin, 2 * width / abs(gaps - margin), 0))))
  coefficients <- setNames(solution(x, tau), colnames(x))
  residuals <- drop(y - x %*% coefficients)
  below <- ifelse(abs(residuals) <= 1e-11 * mean(abs(y)), 0.5, residuals < 0)
  solved(coefficients, x * weights * (tau - below), inverse, tau * (1 - tau) * inverse %*% crossprod(x * weights) %*% inverse,
    weights = weights, fitted.values = outcome - residuals, residuals = residuals, pseudo_r2 = 1 - loss(residuals) / loss(y - solution(matrix(1, length(y)), tau)))
}

# MASS::polr stops some digits short, so Newton's method goes on from there. Fitted values are the highest category's.
ordered_model <- function(formula, data, method, weights = rep(1, nrow(data))) {
  frame <- model.frame(update(formula, . ~ . + 1), data, drop.unused.levels = TRUE)
  y <- as.factor(model.response(frame))
  x <- independent_columns(model.matrix(terms(frame), frame))[, -1, drop = FALSE]
  shift <- if (is.null(model.offset(frame))) rep(0, nrow(x)) else model.offset(frame)
  w <- weights / mean(weights)
  cdf <- if (method == "probit") pnorm else plogis
  density <- if (method == "probit") dnorm else dlogis
  cuts <- seq_len(nlevels(y) - 1)
  maximum <- function(x) {
    ends <- function(b, side) c(-Inf, b[ncol(x) + cuts], Inf)[as.integer(y) + side] - drop(x %*% b[seq_len(ncol(x))]) - shift
    chances <- function(b) cdf(ends(b, 1)) - cdf(ends(b, 0))
    scores <- function(b) {
      part <- function(side) density(ends(b, side)) * cbind(-x, outer(as.integer(y) - 1 + side, cuts, `==`))
      w * (part(1) - part(0)) / chances(b)
    }
    b <- c(rep(0, ncol(x)), (if (method == "probit") qnorm else qlogis)(cumsum(tapply(w, y, sum))[cuts] / sum(w)) + mean(shift))
    if (ncol(x) && length(cuts) > 1) b <- unlist(suppressWarnings(MASS::polr(y ~ x + offset(shift), weights = w, start = b, method = method))[c("coefficients", "zeta")])
    steps <- diag(1e-5 / c(apply(abs(x), 2, max), rep(1, length(cuts))), length(b))
    for (round in 1:12) {
      slope <- matrix(apply(steps, 2, function(step) colSums(scores(b - step) - scores(b + step)) / (2 * sum(step))), length(b))
      inverse <- chol2inv(chol((slope + t(slope)) / 2))
      b <- b + drop(inverse %*% colSums(scores(b)))
    }
    list(b = unname(b), inverse = inverse, scores = scores(b), value = sum(w * log(chances(b))))
  }
  fit <- maximum(x)
  highest <- cdf(drop(x %*% fit$b[seq_len(ncol(x))]) + shift - fit$b[length(fit$b)])
  solved(setNames(fit$b, c(colnames(x), paste0(levels(y)[cuts], "|", levels(y)[-1]))), fit$scores, fit$inverse, fit$inverse,
    family = method, is_ordered = TRUE, weights = weights, fitted.values = highest, residuals = (as.integer(y) == nlevels(y)) - highest,
    log_likelihood = fit$value, pseudo_r2 = 1 - fit$value / maximum(x[, 0, drop = FALSE])$value)
}
