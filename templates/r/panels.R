# A design's outcome, its controls after a constant, and its weights and clusters, with a row for each of `rows`.
study_of <- function(formula, rows, weights = rep(1, nrow(rows)), clusters = seq_len(nrow(rows))) {
  frame <- model.frame(formula, rows, drop.unused.levels = TRUE)
  study <- data.frame(y = as.numeric(model.response(frame)), w = as.numeric(weights), cluster = clusters)
  study$x <- model.matrix(update(formula, . ~ . + 1), frame)
  study
}

# A design's result, in the shape of a model.
designed <- function(estimates, covariance, study, df = Inf, ...) {
  dimnames(covariance) <- list(names(estimates), names(estimates))
  structure(list(coefficients = estimates, covariance = covariance, nobs = nrow(study), test_df = df, level = 0.95,
    cluster_count = length(unique(study$cluster)), ...), class = "designed")
}

# Adds each row's unit, its period, and the period in which its unit is first treated. That is read from `eligible`,
# which has the rows that lack an outcome too. `places` numbers the `times`.
as_panel <- function(study, rows, eligible, unit, time, treated, times, places) {
  periods <- function(rows) {
    places[match(if (is.character(times)) as.character(rows[[time]]) else as.numeric(rows[[time]]), times)] - min(places) + 1
  }
  eligible <- eligible[!is.na(periods(eligible)) & !is.na(eligible[[treated]]), ]
  ids <- match(eligible[[unit]], unique(eligible[[unit]]))
  study$unit <- match(rows[[unit]], unique(eligible[[unit]]))
  study$time <- periods(rows)
  study$start <- as.vector(tapply(ifelse(eligible[[treated]] == 1, periods(eligible), Inf), ids, min))[study$unit]
  study$was_untreated <- study$unit %in% ids[eligible[[treated]] == 0]
  study
}

# Leaves out the rows that a method cannot use, one reason at a time. `base` is a cohort's last untreated period.
comparable_rows <- function(p, method, comparison) {
  repeat {
    p$start[p$start > max(p$time)] <- Inf
    p$base <- c(-Inf, sort(unique(p$time)))[findInterval(p$start, sort(unique(p$time)), left.open = TRUE) + 1]
    p$on <- p$time >= p$start
    p$event <- ifelse(is.finite(p$start) & p$time != p$base, p$time - p$start, NA)
    compared <- if (comparison == "never" && any(p$start == Inf)) p$start == Inf else !p$on
    lost <- Find(any, list(
      !p$was_untreated | p$base == -Inf | method == "imputation" & !p$unit %in% p$unit[!p$on],
      method %in% c("sun_abraham", "twfe") & tabulate(p$unit)[p$unit] == 1,
      method %in% c("sun_abraham", "callaway_santanna") & is.finite(p$start) & !p$start %in% p$start[p$time == p$base],
      method != "twfe" & !p$time %in% p$time[compared]
    ))
    if (is.null(lost)) return(p)
    p <- p[!lost, ]
  }
}

# Each effect is its event time (missing for the overall one), its estimate, and each row's part in its error.
difference_in_differences <- function(p, method, comparison = "not_yet", window = c(-Inf, Inf)) {
  p <- comparable_rows(p, deparse(substitute(method)), comparison)
  effects <- Filter(function(it) length(it) && (is.na(it$event) || it$event >= window[1] && it$event <= window[2]), method(p, comparison))
  events <- vapply(effects, function(it) as.numeric(it$event), 0)
  estimates <- setNames(vapply(effects, function(it) it$estimate, 0), ifelse(is.na(events), "overall", sprintf("event(%.0f)", events)))
  parts <- rowsum(vapply(effects, function(it) it$parts, p$y), p$cluster)
  designed(estimates, crossprod(parts), p, df = if (isTRUE(effects[[1]]$uses_t)) nrow(parts) - 1 else Inf)
}

callaway_santanna <- function(p, comparison) {
  x <- independent_columns(p$x)[, -1, drop = FALSE]
  colnames(x) <- sprintf("x%d", seq_len(ncol(x)))
  data <- data.frame(p[c("y", "time", "w")], unit = as.numeric(p$unit), start = ifelse(is.finite(p$start), p$start, 0), x)
  quietly <- function(value) suppressMessages(suppressWarnings(value))
  cells <- quietly(did::att_gt("y", "time", "unit", "start", reformulate(c("1", colnames(x))), data,
    allow_unbalanced_panel = nrow(p) < length(unique(p$unit)) * length(unique(p$time)), weightsname = if (any(p$w != 1)) "w",
    control_group = if (comparison == "never") "nevertreated" else "notyettreated", base_period = "universal", bstrap = FALSE, cband = FALSE))
  cells$att[cells$t == p$base[match(cells$group, p$start)]] <- NA
  overall <- quietly(did::aggte(cells, "simple", na.rm = TRUE))
  dynamic <- quietly(did::aggte(cells, "dynamic", na.rm = TRUE))
  firsts <- match(as.numeric(rownames(cells$inffunc)), p$unit)
  effect <- function(event, estimate, by_unit) list(event = event, estimate = estimate, parts = replace(0 * p$y, firsts, by_unit / length(firsts)))
  c(list(effect(NA, overall$overall.att, overall$inf.function$simple.att)),
    Map(effect, dynamic$egt, dynamic$att.egt, asplit(dynamic$inf.function$dynamic.inf.func.e, 2)))
}

# Least squares in the `used` rows, on some dummies, the controls, and effects of units and periods. `effect` gives a
# combination of the coefficients, or NULL if the data cannot tell it.
two_way_fit <- function(p, dummies, used = TRUE) {
  w <- p$w * used
  x <- cbind(p$y, dummies, outer(p$time, unique(p$time), `==`), apply(p$x, 2, function(x) (x - x[1]) / max(abs(x - x[1]), 1e-300)))
  x <- x - (rowsum(w * x, p$unit) / c(rowsum(w, p$unit)))[match(p$unit, sort(unique(p$unit))), ]
  y <- x[, 1]
  x <- x[, -1]
  parts <- svd(x * sqrt(w), nu = 0)
  span <- parts$v[, parts$d > 1e-7 * parts$d[1], drop = FALSE]
  inverse <- span %*% (t(span) / parts$d[seq_len(ncol(span))]^2)
  coefficients <- inverse %*% crossprod(x, w * y)
  residuals <- drop(y - x %*% coefficients)
  count <- length(unique(p$cluster[w > 0]))
  correction <- sqrt(count / (count - 1) * (sum(w > 0) - 1) / (sum(w > 0) - ncol(span) - 1))
  effect <- function(event, shares, factor = correction) {
    shares <- c(shares, numeric(ncol(x) - length(shares)))
    if (max(abs(shares - span %*% crossprod(span, shares))) > 1e-6) return(NULL)
    list(event = event, estimate = sum(shares * coefficients), parts = factor * w * residuals * drop(x %*% (inverse %*% shares)), uses_t = TRUE)
  }
  list(x = x, residuals = residuals, effect = effect)
}

event_dummies <- function(p, events, used = TRUE) {
  fit <- two_way_fit(p, vapply(events, function(event) p$event %in% event, p$on), used)
  lapply(events, function(event) fit$effect(event, events == event))
}

twfe <- function(p, ...) c(list(two_way_fit(p, p$on)$effect(NA, 1)), event_dummies(p, sort(unique(p$event))))

# A dummy for each cohort and period, averaged by their weights.
sun_abraham <- function(p, ...) {
  cells <- unique(p[!is.na(p$event), c("start", "event")])
  dummies <- mapply(function(start, event) p$start == start & p$event %in% event, cells$start, cells$event)
  fit <- two_way_fit(p, dummies)
  average <- function(event, is_averaged) fit$effect(event, proportions(colSums(p$w * dummies) * is_averaged))
  c(list(average(NA, cells$event >= 0)), lapply(sort(unique(cells$event)), function(event) average(event, cells$event == event)))
}

# With the conservative variance of Borusyak, Jaravel and Spiess (2024).
imputation <- function(p, ...) {
  fit <- two_way_fit(p, NULL, !p$on)
  average <- function(event, is_averaged) {
    shares <- proportions(p$w * is_averaged)
    predicted <- fit$effect(event, colSums(shares * fit$x), factor = 1)
    if (is.null(predicted)) return(NULL)
    centres <- ave(shares^2 * fit$residuals, p$start, p$time) / ave(shares^2, p$start, p$time)
    list(event = event, estimate = sum(shares * fit$residuals), parts = ifelse(is_averaged, shares * (fit$residuals - centres), 0) - predicted$parts)
  }
  events <- sort(unique(p$event))
  c(list(average(NA, p$on)), event_dummies(p, events[events < 0], !p$on), lapply(events[events >= 0], function(event) average(event, p$event %in% event)))
}

# The weights, at least zero and summing to 1, that bring a mix of the columns nearest to zero; of several, the most
# even. quadprog needs a small ridge, so the weights that it finds positive are solved for again without it.
nearest_mix <- function(columns) {
  sizes <- sqrt(colSums(columns^2))
  columns <- columns / min(sizes[sizes > 0], max(sizes, 1))
  count <- ncol(columns)
  root <- qr.R(qr(rbind(columns, diag(1e-5, count)), tol = 0))
  weights <- quadprog::solve.QP(solve(root, tol = 0), numeric(count), cbind(1, diag(count)), c(1, numeric(count)), meq = 1, factorized = TRUE)$solution
  used <- columns[, weights > 1e-8, drop = FALSE]
  parts <- svd(used - rowMeans(used))
  steps <- parts$v %*% (ifelse(parts$d > 1e-10 * max(parts$d, 1), 1 / parts$d, 0) * crossprod(parts$u, rowMeans(used)))
  replace(0 * weights, weights > 1e-8, 1 / ncol(used) - steps)
}

synthetic_control <- function(p) {
  own <- p[is.finite(p$start) & p$start <= max(p$time), ]
  own <- own[order(own$time), ]
  p <- p[p$time %in% own$time, ]
  p <- p[tabulate(p$unit)[p$unit] == nrow(own), ]
  p <- p[order(p$unit != own$unit[1], p$unit, p$time), ]
  is_early <- own$time < own$start
  counts <- own$w / ave(own$w, is_early)
  paths <- matrix(p$y, nrow(own))
  traits <- t(apply(p$x, 2, function(control) colMeans(matrix(control, nrow(own))[is_early, ])))
  scales <- sqrt(mean(apply(paths[is_early, ], 1, var)) / apply(traits, 1, var))
  points <- rbind(paths[is_early, ] * sqrt(counts[is_early]), traits * ifelse(is.finite(scales), scales, 0))
  # Each unit's misfit, and then its later gaps from a mix of the other untreated units.
  found <- vapply(seq_len(ncol(paths)), function(unit) {
    offsets <- points[, -c(1, unit), drop = FALSE] - points[, unit]
    gaps <- drop(paths[, unit] - paths[, -c(1, unit), drop = FALSE] %*% nearest_mix(offsets))
    misfit <- sqrt(mean((counts * gaps^2)[is_early]))
    nearest <- sqrt(min(colMeans(offsets^2)))
    c(if (nearest > 0 && misfit > 1e-6 * nearest) misfit else 0, mean((counts * gaps)[!is_early]), gaps[!is_early])
  }, numeric(2 + sum(!is_early)))
  placebo_p <- function(gradient) {
    sizes <- abs(drop(gradient %*% found[-1, ])) / if (all(found[1, ] > 0)) found[1, ] else 1
    mean(sizes >= sizes[1] * (1 - 1e-9))
  }
  estimates <- setNames(found[-1, 1], c("overall", sprintf("event(%.0f)", (own$time - own$start)[!is_early])))
  designed(estimates, diag(NA_real_, length(estimates)), p, placebo_p = placebo_p)
}
