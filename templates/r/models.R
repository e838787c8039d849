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

# Marks the rows that their own dummies fit exactly. They stay in the model, but small-sample factors do not count them.
mark_singletons <- function(.data, ...) {
  others <- do.call(without_singletons, c(list(.data), as.list(substitute(list(...)))[-1]), envir = parent.frame())
  .data$.singleton <- !row.names(.data) %in% row.names(others)
  .data
}

is_counted <- function(model) if (is.null(model$rows$.singleton)) rep(TRUE, nobs(model)) else !model$rows$.singleton

# Leaves out the rows that a first fit drops, or predicts perfectly at the edge of the outcome's range.
without_separated <- function(data, model, edges, used = function(model) TRUE) {
  data <- data[used(model), , drop = FALSE]
  gap <- residuals(model, type = "response")
  droplevels(data[!(round(fitted(model) + gap, 9) %in% edges & abs(gap) < 1e-9), , drop = FALSE])
}

# Bins and group summaries are taken again in the final sample, unless that would lose more rows.
unless_missing <- function(fresh, old) if (anyNA(fresh)) old else fresh

with_reference <- function(x, level) {
  x <- as_factor(x)
  if (level %in% levels(x)) relevel(x, level) else x
}

# A column for each value but the references, which then stay out of an interaction too.
indicators <- function(x, references) {
  x <- droplevels(as_factor(x))
  kept <- setdiff(levels(x), as.character(references))
  drop(`colnames<-`(outer(as.character(x), kept, `==`) + 0, kept))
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
  if (inherits(model, "solved")) return(covariance(model, ...))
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
# `absorbed` is the rank of its fixed effects, which fixest only approximates. `like` has another command's small-sample
# factor, as a ratio to the one in `covariance`, and its degrees of freedom. `noise_by` has the clusters in which the
# noise of absorbed effects is summed, and is NULL for classical errors.
with_errors <- function(model, rows, covariance, absorbed = 0, clusters = NULL, like = NULL, level = 0.95, noise_by = list()) {
  model$noise_by <- noise_by
  model[c("rows", "covariance_of", "absorbed", "cluster_count", "level")] <- list(rows, covariance, absorbed, clusters, level)
  # fixest would look for `rows` again, and find a later model's.
  if (inherits(model, "fixest") && !isTRUE(model$is_iv) && length(coef(model))) model$design <- model.matrix(model)
  own <- if (is.null(model[["basis"]])) covariance(model, rows) else with_errors(model$basis, rows, covariance, absorbed, clusters)$covariance
  model$covariance <- if (is.null(model[["basis"]])) unclass(own) else model$back %*% own %*% t(model$back)
  parts <- c("iv.endo", "iv.inst", if (length(coef(model)) > length(model$iv_first_stage)) "iv.exo")
  if (isTRUE(model$is_iv)) model$stages <- sapply(parts, function(part) model.matrix(model, type = part), simplify = FALSE)
  model$test_df <- if (!is.null(model$family)) Inf else if (is.null(clusters)) residual_df(model) else clusters - 1
  if (!is.null(attr(own, "df", exact = TRUE))) model$test_df <- attr(own, "df")
  model$inference <- attr(own, "inference")
  if (!is.null(like)) model[c("covariance", "test_df")] <- list(model$covariance * like$ratio, like$df)
  model
}

residual_df <- function(model) nobs(model) - sum(!is.na(coef(model))) - model$absorbed + sum(model$uncounted)

# The rank of the indicators of a model's fixed effects: the groups of the largest effect, and whatever the others add
# within them. It is missing with slopes, and where it would take too long.
absorbed_rank <- function(model) {
  if (any(model$slope_flag != 0)) return(NA)
  effects <- model$fixef_id[order(-vapply(model$fixef_id, max, 0))]
  if (length(effects) < 2) return(sum(vapply(effects, max, 0)))
  if (nobs(model) * sum(vapply(effects[-1], max, 0))^2 > 2e9) return(NA)
  others <- do.call(cbind, lapply(effects[-1], function(groups) outer(groups, unique(groups), `==`))) + 0
  max(effects[[1]]) + qr(others - others[match(effects[[1]], effects[[1]]), , drop = FALSE])$rank
}

# A covariance from fixest, with none of its corrections.
uncorrected <- function(model, kind = fixest::vcov_cluster(cluster, vcov_fix = FALSE), cluster) {
  suppressMessages(vcov(model, kind, ssc = fixest::ssc(K.adj = FALSE, G.adj = FALSE), vcov_fix = FALSE))
}

# The classical covariance of a fixest model.
classical_errors <- function(model) {
  if (!is.null(model$family)) return(uncorrected(model, "iid") * mean(model_weights(model)[is_counted(model)]))
  uncorrected(model, "iid") * (nobs(model) - 1) / residual_df(model)
}

# Each way of clustering is a data frame of its keys.
cluster_ids <- function(ways) list2DF(setNames(lapply(ways, group_numbers), paste0("way", seq_along(ways))))

cluster_count <- function(ways, singletons = FALSE) min(vapply(cluster_ids(ways), function(ids) length(unique(ids[!singletons])), 0))

# The small-sample factor of clustered errors. It does not count the parameters of effects that are `nested` in a cluster.
cluster_factor <- function(model, nested) {
  model$cluster_count / (model$cluster_count - 1) * (sum(is_counted(model)) - 1) / (residual_df(model) + nested)
}

# Two-way clustered errors in which each of the three terms has its own G / (G - 1).
clustered_each_way <- function(model, ways, nested) {
  term <- function(keys) {
    ids <- cluster_ids(list(keys))
    plain <- if (inherits(model, "fixest")) uncorrected(model, cluster = ids) else {
      robust(model, sandwich::vcovCL, ids, type = "HC0", cadjust = FALSE)
    }
    plain * max(ids) / (max(ids) - 1)
  }
  terms <- term(ways[[1]]) + term(ways[[2]]) - term(cbind(ways[[1]], ways[[2]]))
  terms * (nobs(model) - 1) / (residual_df(model) + nested)
}

# A probit's covariance with the observed information in place of the expected.
observed_probit <- function(model, covariance, sandwich) {
  kept <- names(which(!is.na(coef(model))))
  x <- model.matrix(model)[, kept, drop = FALSE]
  index <- model$linear.predictors
  side <- function(z) exp(dnorm(z, log = TRUE) - pnorm(z, log.p = TRUE))
  curvature <- model$y * side(index) * (side(index) + index) + (1 - model$y) * side(-index) * (side(-index) - index)
  change <- solve(crossprod(x, x * model$prior.weights * curvature), crossprod(x, x * model$weights))
  covariance <- change %*% covariance[kept, kept, drop = FALSE]
  if (sandwich) covariance %*% t(change) else covariance
}

# Least squares of `y` on the columns of `x`, with a fixest model's fixed effects and weights.
refit <- function(model, y, x, weights = model_weights(model)) {
  regressors <- setNames(lapply(seq_len(ncol(x)), function(index) x[, index]), sprintf("x%d", seq_len(ncol(x))))
  has_slopes <- any(model$slope_flag != 0)
  read <- if (has_slopes) model$rows[all.vars(model$fml_all$fixef)] else lapply(model$fixef_id, as.vector)
  effects <- setNames(as.list(read), sprintf("effect%d", seq_along(read)))
  absorbed <- if (!has_slopes) paste(names(effects), collapse = " + ") else {
    deparse1(do.call(substitute, list(model$fml_all$fixef[[2]], setNames(lapply(names(effects), as.name), names(read)))))
  }
  right <- paste(c(if (length(effects)) "1" else "0", names(regressors)), collapse = " + ")
  if (length(effects)) right <- paste(right, "|", absorbed)
  data <- list2DF(c(list(y = y), regressors, effects))
  do.call(fixest::feols, list(as.formula(paste("y ~", right)), data, weights = weights, fixef.tol = 1e-11, notes = FALSE))
}

# fixest loses digits when regressors are nearly collinear, as powers of a year are. Such a model is fitted again in an
# orthonormal basis of the same columns.
refined <- function(model) {
  x <- model.matrix(model)[, names(coef(model)), drop = FALSE]
  x <- fixest::demean(sweep(x, 2, colMeans(x)), model$fixef_id, weights = model_weights(model), tol = 1e-13)
  root <- qr.R(qr(x, tol = 1e-14))
  if (kappa(t(t(root) / sqrt(colSums(root^2)))) < 1e3) return(model)
  model$back <- `rownames<-`(backsolve(root, diag(ncol(x))), colnames(x))
  model$basis <- refit(model, outcome_of(model) - if (is.null(model$offset)) 0 else model$offset, x %*% model$back)
  model$coefficients[] <- model$back %*% coef(model$basis)
  model$fitted.values <- outcome_of(model) - residuals(model$basis)
  model$residuals <- residuals(model$basis)
  model
}

# The F statistic of the instruments in a first stage, with the model's own kind of covariance. With several endogenous
# regressors it is Sanderson and Windmeijer's: of the part of this one that the others do not explain.
first_stage_f <- function(model, name = NULL) {
  endogenous <- model$stages$iv.endo
  exogenous <- exogenous_of(model)
  instruments <- model$stages$iv.inst
  own <- if (is.null(name)) 1 else term_places(name, colnames(endogenous))
  y <- endogenous[, own]
  others <- endogenous[, -own, drop = FALSE]
  if (ncol(others)) {
    predicted <- apply(others, 2, function(other) fitted(refit(model, other, cbind(exogenous, instruments))))
    y <- drop(y - others %*% coef(refit(model, y, cbind(predicted, exogenous)))[seq_len(ncol(others))])
  }
  first <- with_errors(refit(model, y, cbind(exogenous, instruments)), model$rows, model$covariance_of, model$absorbed, model$cluster_count)
  tested <- setdiff(names(coef(first)), paste0("x", seq_len(ncol(exogenous))))
  drop(coef(first)[tested] %*% solve(first$covariance[tested, tested], coef(first)[tested])) / (length(tested) - ncol(others))
}

# With instruments, fixest's fitted values are the second stage's.
outcome_of <- function(model) {
  if (isTRUE(model$is_iv)) model$fitted.values + model$iv_residuals else fitted(model) + residuals(model, type = "response")
}

# One value for each row of `data`, missing outside the model's sample.
fitted_in <- function(model, data) unname(outcome_of(model) - residuals(model, type = "response"))[match(row.names(data), row.names(model$rows))]

residuals_in <- function(model, data) unname(residuals(model, type = "response"))[match(row.names(data), row.names(model$rows))]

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
  sum(model_weights(model) * terms) / mean(model_weights(model))
}

# The null model has a constant and the offset.
mcfadden <- function(model) {
  y <- outcome_of(model)
  family <- if (grepl("poisson", model$family$family)) quasipoisson() else quasibinomial(model$family$link)
  null <- fit_fully(matrix(1, length(y)), round(y, 12), weights = model_weights(model), offset = model$offset, family = family)
  1 - likelihood_of(model) / likelihood_of(model, null$fitted.values)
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

# The columns that have an estimate.
regressors_of <- function(model) {
  x <- if (inherits(model, "fixest")) model$design else model.matrix(model)
  x[, term_places(names(stats::na.omit(coef(model))), colnames(x)), drop = FALSE]
}

# A function that gives the same for other rows, with the offset as an attribute. An estimate with no column gets zeros.
design_of <- function(model, regressors) {
  frame <- model.frame(regressors, model$rows, drop.unused.levels = TRUE)
  levels <- .getXlevels(terms(frame), frame)
  estimated <- names(stats::na.omit(coef(model)))
  places <- term_places(estimated, colnames(model.matrix(terms(frame), frame)))
  function(rows) {
    frame <- model.frame(terms(frame), rows, xlev = levels)
    x <- `colnames<-`(model.matrix(terms(frame), frame)[, places, drop = FALSE], estimated)
    x[, is.na(places)] <- 0
    structure(x, offset = if (is.null(model.offset(frame))) 0 else model.offset(frame))
  }
}

# The columns of `x`, less what a model's fixed effects explain of them.
within_effects <- function(model, x, weights = model_weights(model)) {
  if (is.null(model$fixef_id) || !ncol(x)) return(x)
  if (!any(model$slope_flag != 0)) return(fixest::demean(x, model$fixef_id, weights = weights, tol = 1e-13, iter = 1e5))
  apply(x, 2, function(column) residuals(refit(model, column, x[, 0], weights)))
}
