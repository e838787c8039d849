# Leaves out the rows in which any of these is missing. Text becomes factors.
complete_rows <- function(.data, ...) {
  values <- eval(substitute(list(...)), .data, parent.frame())
  .data <- .data[Reduce(`&`, lapply(values, function(x) !is.na(x)), rep(TRUE, nrow(.data))), , drop = FALSE]
  .data[] <- lapply(.data, function(x) if (is.character(x) || is.factor(x)) as_factor(x) else x)
  .data
}

# Leaves out rows that are alone in a group of a fixed effect, until there are none.
without_singletons <- function(.data, ...) {
  repeat {
    effects <- lapply(eval(substitute(list(...)), .data, parent.frame()), group_numbers)
    alone <- Reduce(`|`, lapply(effects, function(groups) tabulate(groups)[groups] == 1))
    if (!any(alone)) return(.data)
    .data <- .data[!alone, , drop = FALSE]
  }
}

# Leaves out the rows that a first fit drops, or predicts perfectly at the edge of the outcome's range.
without_separated <- function(data, model, edges) {
  if (inherits(model, "fixest")) data <- data[fixest::obs(model), , drop = FALSE]
  gap <- residuals(model, type = "response")
  droplevels(data[!(round(fitted(model) + gap, 9) %in% edges & abs(gap) < 1e-9), , drop = FALSE])
}

# Bins and group summaries are taken again in the final sample, unless that would lose more rows.
unless_missing <- function(fresh, old) if (anyNA(fresh)) old else fresh

with_reference <- function(x, level) {
  x <- as_factor(x)
  if (level %in% levels(x)) relevel(x, level) else x
}

# glm() stops some digits short, so it is started again from where it stopped.
fit_fully <- function(x, y, ..., family, etastart = NULL) {
  etastart <- rep(family$linkfun(mean(y)), length(y))
  for (round in 1:25) {
    fit <- suppressWarnings(glm.fit(x, y, ..., family = family, etastart = etastart))
    if (max(abs(fit$linear.predictors - etastart)) < 1e-11) break
    etastart <- fit$linear.predictors
  }
  fit
}

# A covariance from sandwich, which loses digits when regressors are nearly collinear, as powers of a year are.
# Such a model is first written in an orthonormal basis of the same columns.
robust <- function(model, covariance, ...) {
  kept <- seq_len(model$rank)
  root <- qr.R(model$qr)[kept, kept, drop = FALSE]
  if (inherits(model, "glm") || kappa(t(t(root) / sqrt(colSums(root^2)))) < 1e3) return(covariance(model, ...))
  back <- backsolve(root, diag(model$rank))
  rownames(back) <- colnames(root)
  basis <- model.matrix(model)[, model$qr$pivot[kept], drop = FALSE] %*% back
  back %*% covariance(lm(residuals(model) ~ 0 + basis, weights = weights(model)), ...) %*% t(back)
}

# HC2 and HC3, with nothing counted for a row whose leverage is 1.
below_unit_leverage <- function(power) {
  function(residuals, diaghat, df) ifelse(diaghat > 1 - 1e-9, 0, residuals^2 / (1 - diaghat)^power)
}

# Keeps with a model its rows, its covariance, and the degrees of freedom of its tests (Inf for the normal).
with_errors <- function(model, rows, covariance, df, level = 0.95) {
  model[c("sample_rows", "covariance", "test_df", "level")] <- list(row.names(rows), unclass(covariance), df, level)
  model
}

residual_df <- function(model) {
  if (!inherits(model, "fixest")) return(df.residual(model))
  fixest::degrees_freedom(model, "resid", vcov = "iid", ssc = fixest::ssc(K.exact = TRUE))
}

# With instruments, fixest's fitted values are the second stage's.
outcome_of <- function(model) {
  if (isTRUE(model$is_iv)) model$fitted.values + model$iv_residuals else fitted(model) + residuals(model, type = "response")
}

# One value for each row of `data`, missing outside the model's sample.
fitted_in <- function(model, data) unname(outcome_of(model) - residuals(model, type = "response"))[match(row.names(data), model$sample_rows)]

residuals_in <- function(model, data) unname(residuals(model, type = "response"))[match(row.names(data), model$sample_rows)]

model_weights <- function(model) if (is.null(weights(model))) rep(1, nobs(model)) else weights(model)

squared_residuals <- function(model) sum(model_weights(model) * residuals(model)^2)

# With instruments, the residuals are those of the actual regressors.
r_squared <- function(model, centred = TRUE, adjusted = FALSE) {
  y <- outcome_of(model) - if (is.null(model$offset)) 0 else model$offset
  w <- model_weights(model)
  unexplained <- squared_residuals(model) / sum(w * (y - centred * weighted.mean(y, w))^2)
  1 - unexplained * if (adjusted) (nobs(model) - centred) / residual_df(model) else 1
}

# Of a Poisson, logit or probit model, at the means `mu`.
likelihood_of <- function(model, mu = fitted(model)) {
  y <- outcome_of(model)
  terms <- if (grepl("poisson", model$family$family)) y * log(mu) - mu - lgamma(y + 1) else y * log(mu) + (1 - y) * log1p(-mu)
  sum(model_weights(model) * terms)
}

mcfadden <- function(model) {
  mean <- weighted.mean(outcome_of(model), model_weights(model))
  1 - likelihood_of(model) / likelihood_of(model, mean)
}

# HC2 and HC3 for a fixest model, with the leverage of a design that has an indicator for each fixed effect.
leverage_errors <- function(model, power) {
  design <- model.matrix(model, type = if (isTRUE(model$is_iv)) "iv.rhs2" else "rhs")
  effects <- lapply(model$fixef_id, function(groups) outer(groups, unique(groups), `==`))
  weights <- if (is.null(model$irls_weights)) model_weights(model) else model$irls_weights
  leverage <- hat(sqrt(weights) * do.call(cbind, c(list(design), effects)), intercept = FALSE)
  scores <- sqrt(below_unit_leverage(power)(1, leverage)) * sandwich::estfun(model)
  bread <- sandwich::bread(model) / nobs(model)
  bread %*% crossprod(scores) %*% bread
}
