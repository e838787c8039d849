# The coefficients on the columns of `tested`, in a regression with the model's own fixed effects, weights and kind of
# covariance; their Wald statistic; and the degrees of freedom.
beside <- function(model, y, others, tested) {
  x <- cbind(others, tested)
  fit <- if (inherits(model, "fixest")) refit(model, y, x) else {
    do.call(lm, list(y ~ 0 + ., data.frame(y, `colnames<-`(x, paste0("x", seq_len(ncol(x))))), weights = weights(model)))
  }
  fit <- with_errors(fit, model$rows, model$covariance_of, model$absorbed, model$cluster_count)
  estimates <- stats::na.omit(coef(fit)[paste0("x", ncol(others) + seq_len(ncol(tested)))])
  covariance <- fit$covariance[names(estimates), names(estimates), drop = FALSE]
  list(estimates = c(estimates), covariance = covariance, wald = wald_statistic(estimates, covariance), df = fit$test_df)
}

wald_statistic <- function(estimates, covariance) {
  scores <- c(estimates) / sqrt(diag(covariance))
  sum(scores * solve(cov2cor(covariance), scores))
}

exogenous_of <- function(model) cbind(model$stages$iv.endo[, 0], model$stages$iv.exo)

# Hansen's J, or Sargan's test: whether the residuals follow the part of the instruments that the fit did not use.
overidentification <- function(model, is_sargan, ways = list()) {
  root <- sqrt(model_weights(model))
  part <- function(x) root * within_effects(model, x)
  exogenous <- qr(part(exogenous_of(model)))
  instruments <- qr(qr.resid(exogenous, part(model$stages$iv.inst)))
  instruments <- qr.Q(instruments)[, seq_len(instruments$rank), drop = FALSE]
  used <- qr(crossprod(instruments, part(model$stages$iv.endo)))
  residuals <- root * residuals(model)
  scores <- residuals * instruments %*% qr.Q(used, complete = TRUE)[, -seq_len(used$rank), drop = FALSE]
  ids <- lapply(ways, group_numbers)
  variance <- if (is_sargan) diag(sum(residuals^2) / (nobs(model) - model$absorbed), ncol(scores)) else if (!length(ids)) crossprod(scores) else {
    Reduce(`+`, lapply(ids, function(id) crossprod(rowsum(scores, id)))) - if (length(ids) == 2) crossprod(rowsum(scores, group_numbers(ids))) else 0
  }
  statistic <- wald_statistic(colSums(scores), variance)
  list(statistic = statistic, p = pchisq(statistic, ncol(scores), lower.tail = FALSE))
}

# `ends` gives the least and greatest values that the test does not reject. It searches along `estimate + se * tan(angle)`,
# over which the instruments' coefficients are linear, and their covariance is quadratic.
anderson_rubin <- function(model, null = 0, df = NULL) {
  y <- outcome_of(model) - if (is.null(model$offset)) 0 else model$offset
  at <- function(b) beside(model, y - b * rowSums(model$stages$iv.endo), exogenous_of(model), model$stages$iv.inst)
  found <- at(null)
  count <- length(found$estimates)
  if (is.null(df)) df <- found$df
  ends <- function(level) {
    b <- coefficient(model, colnames(model$stages$iv.endo))
    fits <- lapply(as.numeric(b) + c(-1, 0, 1) * se(b), at)
    excess <- function(angle) {
      mixed <- function(part, shares) Reduce(`+`, Map(function(fit, share) share * fit[[part]], fits, shares))
      along <- cos(angle)
      across <- sin(angle)
      covariance <- mixed("covariance", c(across * (across - along) / 2, along^2 - across^2, across * (across + along) / 2))
      wald_statistic(mixed("estimates", c(0, along - across, across)), covariance) / count - qf(if (is.null(level)) model$level else level, count, df)
    }
    angles <- seq(-pi / 2, pi / 2, length.out = 2001)
    kept <- which(vapply(angles, excess, 0) <= 0)
    if (!length(kept)) return(rep(NA_real_, 2))
    edge <- function(inner, side) {
      if (!(inner + side) %in% seq_along(angles)) return(side * Inf)
      as.numeric(b) + se(b) * tan(uniroot(excess, angles[inner + c(0, side)], tol = 1e-14)$root)
    }
    c(edge(min(kept), -1), edge(max(kept), 1))
  }
  list(statistic = found$wald / count, p = pf(found$wald / count, count, df, lower.tail = FALSE), ends = ends)
}

# An expression of the data, in the rows of a model's sample.
in_sample <- function(model, data, values) {
  eval(substitute(values), data, parent.frame())[match(row.names(model$rows), row.names(data))]
}

# Chow's test that no coefficient differs in the rows that are `after`.
chow_test <- function(model, after) {
  x <- regressors_of(model)
  found <- beside(model, outcome_of(model) - if (is.null(model$offset)) 0 else model$offset, x, cbind(if (model$absorbed > 0) 1 + 0 * after, x) * after)
  count <- length(found$estimates)
  list(statistic = found$wald / count, p = pf(found$wald / count, count, found$df, lower.tail = FALSE), count = count)
}

# The largest of those Wald statistics. Its p-value is the chance that a diffusion reaches its root (Andrews 1993), found by
# finite volumes, with the boundary shifted to suit walks of 1,000 steps. strucchange approximates the same by a table.
largest_break <- function(model, trim, time = seq_len(nobs(model))) {
  first <- floor(trim * nobs(model) + 1e-9)
  lasts <- sort(time)[first:(nobs(model) - first)]
  tests <- lapply(seq_along(lasts), function(index) chow_test(model, time > lasts[index]))
  df <- tests[[1]]$count
  statistics <- df * vapply(tests, function(test) test$statistic, 0)
  span <- 2 * log((1 - trim) / trim)
  faces <- (sqrt(max(statistics)) + 0.5826 * 8 * sinh(span / 4) / span / sqrt(1000)) * (0:200) / 200
  tails <- pchisq(faces^2, df, lower.tail = FALSE)
  masses <- pmax(ifelse(tails[-1] > 0.5, diff(pchisq(faces^2, df)), -diff(tails)), 1e-300)
  flows <- span / 100 * faces[-1] * dchisq(faces[-1]^2, df) / faces[2] * c(rep(1, 199), 2)
  system <- diag(masses + flows + c(0, flows[-200]))
  system[cbind(c(1:199, 2:200), c(2:200, 1:199))] <- -flows[-200]
  inverse <- solve(system / diag(system), tol = 0)
  reached <- Reduce(function(reached, step) inverse %*% ((masses * reached + c(numeric(199), flows[200])) / diag(system)), 1:100, numeric(200))
  list(statistic = max(statistics), p = min(tails[201] + sum(masses * reached), 1), date = lasts[which.max(statistics)])
}
