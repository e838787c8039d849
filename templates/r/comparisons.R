# A logit's fitted chances, after it leaves out the rows that it predicts perfectly, and then once those beyond `trim`.
with_scores <- function(s, trim) {
  repeat {
    x <- independent_columns(s$x)
    logit <- function(...) suppressWarnings(glm.fit(x, s$treated, s$w / mean(s$w), family = quasibinomial(), ...))
    first <- logit(control = list(epsilon = 1e-14, maxit = 22))
    fit <- logit(etastart = first$linear.predictors, control = list(epsilon = 1e-14, maxit = 1))
    s$score <- fit$fitted.values
    lost <- abs(fit$linear.predictors - first$linear.predictors) > 0.1
    if (!any(lost)) {
      lost <- s$score < trim | s$score > 1 - trim
      if (!any(lost)) return(s)
      trim <- 0
    }
    s <- s[!lost, ]
  }
}

# Each row's partner in the other group, and how many rows each stands in for.
nearest_pairs <- function(s) {
  pairs <- suppressWarnings(MatchIt::matchit(treated ~ 1, data.frame(treated = s$treated), distance = s$score))$match.matrix
  partners <- replace(rep(NA, nrow(s)), as.integer(rownames(pairs)), as.integer(pairs))
  list(partners = partners, uses = tabulate(partners, nrow(s)))
}

# The same with replacement, where rows with one score share.
nearest_rows <- function(s) {
  partners <- rep(NA, nrow(s))
  uses <- numeric(nrow(s))
  for (group in 0:1) {
    offered <- which(s$treated == group)[order(s$score[s$treated == group])]
    ties <- cumsum(c(TRUE, diff(s$score[offered]) >= 1e-10))
    firsts <- offered[!duplicated(ties)]
    borders <- (s$score[firsts][-1] + s$score[firsts][-length(firsts)]) / 2 + 1e-10
    nearest <- findInterval(s$score[s$treated != group], borders, left.open = TRUE) + 1
    partners[s$treated != group] <- firsts[nearest]
    uses[offered] <- (tabulate(nearest, max(ties)) / tabulate(ties))[ties]
  }
  list(partners = partners, uses = uses)
}

# The error is the sum of each row's `parts`. `slopes` say how the estimate moves with each row's log odds.
propensity_difference <- function(s, treated, method, estimand, trim = 0, matches = NULL) {
  s$treated <- as.numeric(treated)
  s$x[, -1] <- sweep(s$x[, -1, drop = FALSE], 2, s$x[1, -1])
  s <- with_scores(s, trim)
  d <- s$treated
  side <- 2 * d - 1
  # X (X'WX)^-1 X' times the values.
  project <- function(x, w, values) {
    parts <- qr(x * sqrt(w))
    x <- x[, parts$pivot[seq_len(parts$rank)], drop = FALSE]
    drop(x %*% (chol2inv(qr.R(parts), parts$rank) %*% crossprod(x, values)))
  }
  weights <- s$w * (if (estimand == "att") s$score else 1) / ifelse(d == 1, s$score, 1 - s$score)
  tilts <- if (estimand == "att") 1 - d else s$score - d
  if (method == "aipw") {
    targets <- s$w * (estimand == "ate" | d == 1)
    fits <- lapply(0:1, function(group) project(s$x, s$w * (d == group), s$w * (d == group) * s$y))
    levers <- lapply(0:1, function(group) project(s$x, s$w * (d == group), targets - weights * (d == group)))
    errors <- side * (s$y - ifelse(d == 1, fits[[2]], fits[[1]])) / sum(targets)
    parts <- targets * (fits[[2]] - fits[[1]]) / sum(targets) + weights * errors
    estimate <- sum(parts)
    parts <- parts - estimate * proportions(targets) + s$w * errors * ifelse(d == 1, levers[[2]], levers[[1]])
    slopes <- weights * errors * tilts
  } else {
    found <- if (method == "nearest") matches(s)
    if (method == "nearest") weights <- s$w * (found$uses + !is.na(found$partners))
    shares <- side / ave(weights, d, FUN = sum)
    means <- ave(weights * s$y, d) / ave(weights, d)
    estimate <- sum(shares * weights * s$y)
    parts <- shares * weights * (s$y - means)
    curve <- means
    if (method == "nearest") {
      # What the score predicts of a partner's outcome belongs to the row that chose it.
      for (own in split(which(weights > 0), d[weights > 0])) {
        odds <- qlogis(s$score[own]) - mean(qlogis(s$score[own]))
        deviation <- sqrt(mean(odds^2))
        powers <- outer(tanh(odds / deviation), 0:min(3 * (deviation > 1e-8), length(own) %/% 10), `^`)
        curve[own] <- project(powers, s$w[own], (s$w * s$y)[own])
      }
      predicted <- shares * s$w * (curve - means)
      parts <- parts + ifelse(is.na(found$partners), 0, predicted[found$partners]) - found$uses * predicted
    }
    slopes <- shares * weights * (s$y - curve) * tilts
  }
  parts <- rowsum(parts + s$w * (d - s$score) * project(s$x, s$w * s$score * (1 - s$score), slopes), s$cluster)
  designed(c(difference = estimate), crossprod(parts) * nrow(parts) / (nrow(parts) - 1), s)
}

# A polynomial through each of a side's `columns`. The side's rows are in order of their distance `at` from the cutoff,
# and a coefficient is the sum of the values times its `loadings`.
local_fit <- function(side, bandwidth, degree, kernel = "triangular") {
  u <- abs(side$at) / bandwidth
  w <- side$w * (u <= 1) * switch(kernel, triangular = 1 - u, uniform = 1, epanechnikov = 1 - u^2)
  powers <- outer(side$at / bandwidth, 0:degree, `^`)
  loadings <- w * powers %*% t(chol2inv(qr.R(qr(sqrt(w) * powers, tol = 0))) / bandwidth^(0:degree))
  coefficients <- crossprod(loadings, side$columns)
  list(side = side, rows = sum(w > 0), w = w, loadings = loadings, coefficients = coefficients,
    residuals = side$columns - outer(side$at, 0:degree, `^`) %*% coefficients, bias = drop(crossprod(loadings, side$at^(degree + 1))))
}

# Each value less the mean of its three nearest neighbours, and of any that are as near.
less_neighbours <- function(values, at) {
  places <- unique(abs(at))
  ties <- match(abs(at), places)
  ends <- c(0, cumsum(tabulate(ties)))
  low <- high <- seq_along(places)
  for (round in 1:3) {
    is_open <- ends[high + 1] - ends[low] <= min(3, length(values) - 1)
    nearer <- places - c(-Inf, places)[low]
    farther <- c(places, Inf)[high + 1] - places
    low <- low - (is_open & nearer * (1 - 1.5e-8) <= farther)
    high <- high + (is_open & farther * (1 - 1.5e-8) <= nearer)
  }
  counts <- (ends[high + 1] - ends[low])[ties]
  sums <- c(0, cumsum(values))
  sqrt(counts / (counts - 1)) * (values - (sums[ends[high + 1] + 1] - sums[ends[low] + 1])[ties] / counts)
}

# Calonico, Cattaneo and Titiunik (2014), with the defaults of rdrobust. `errors` is "neighbours", "hc0", "hc1" or "cluster".
discontinuity <- function(s, running, treated = NULL, cutoff, kernel, degree, errors, bandwidths = NULL) {
  s$at <- as.numeric(running) - cutoff
  s$columns <- cbind(s$y, treated, s$x[, -1])
  sides <- lapply(split(s, s$at >= 0), function(side) side[order(abs(side$at)), ])
  responses <- 1 + !is.null(treated)
  # The mixes of the columns that take the controls out of the outcome and the treatment.
  adjusted <- function(fits) {
    residuals <- do.call(rbind, lapply(fits, function(fit) sqrt(fit$w) * fit$residuals))
    sizes <- Reduce(`+`, lapply(fits, function(fit) colSums(fit$w * fit$side$columns^2)))
    controls <- which(seq_along(sizes) > responses & colSums(residuals^2) > 1e-14 * sizes)
    mixes <- diag(length(sizes))[, 1:responses, drop = FALSE]
    if (length(controls)) mixes[controls, ] <- -qr.coef(qr(residuals[, controls, drop = FALSE]), residuals[, 1:responses])
    replace(mixes, is.na(mixes), 0)
  }
  linearised <- function(mixes, values) {
    ends <- drop(values %*% mixes)
    if (ncol(mixes) == 1) mixes[, 1] else drop(mixes %*% c(1, -ends[1] / ends[2])) / ends[2]
  }
  # The independent parts of the error in a sum of `loadings` times a mix, over the nearest rows.
  parts_of <- function(fit, loadings, mix, rows = fit$rows) {
    near <- fit$side[seq_len(rows), ]
    noise <- if (errors == "neighbours") less_neighbours(drop(near$columns %*% mix), near$at) else (fit$residuals %*% mix)[seq_len(rows)]
    parts <- rowsum(noise * loadings[seq_len(rows)], near$cluster)[, 1]
    if (errors %in% c("neighbours", "hc0")) return(parts)
    parts * sqrt((rows - 1) / (rows - ncol(fit$loadings)) * length(parts) / (length(parts) - 1))
  }
  varies <- function(side, rows = nrow(side)) length(unique(side$columns[seq_len(rows), 2])) > 1
  if (is.null(bandwidths)) {
    places <- lapply(sides, function(side) unique(abs(side$at)))
    widest <- max(abs(s$at))
    is_tied <- any(1 - lengths(places) / vapply(sides, nrow, 0) >= 0.2)
    narrowest <- is_tied * max(unlist(lapply(places, head, 10))) * (1 + 1.5e-8)
    spread <- min(sd(s$at), IQR(s$at, type = 2) / 1.349) * c(triangular = 2.576, uniform = 1.843, epanechnikov = 2.34)[[kernel]]
    pilot <- max(min(spread * sum(lengths(places))^-0.2, widest), narrowest)
    best <- function(degree, power, for_bias, doubt = 3) {
      found <- mapply(function(side, for_bias) {
        fit <- local_fit(side, pilot, degree, kernel)
        higher <- local_fit(side, for_bias, degree + 1, kernel)
        mix <- linearised(adjusted(list(fit))[, seq_len(1 + (responses == 2 && all(vapply(sides, varies, NA)))), drop = FALSE], fit$coefficients[power + 1, ])
        factor <- sqrt(2 * (degree + 1 - power)) * fit$bias[power + 1] / pilot^(degree + 1 - power)
        c((2 * power + 1) * pilot^(2 * power + 1) * sum(parts_of(fit, fit$loadings[, power + 1], mix)^2),
          factor * sum(higher$coefficients[degree + 2, ] * mix), doubt * factor^2 * sum(parts_of(higher, higher$loadings[, degree + 2], mix)^2))
      }, sides, for_bias)
      min((sum(found[1, ]) / (diff(found[2, ])^2 + sum(found[3, ])))^(1 / (2 * degree + 3)), widest)
    }
    first <- max(best(degree + 2, degree + 2, vapply(places, max, 0) * (1 + 1.5e-8), doubt = 0), narrowest)
    for_bias <- best(degree + 1, degree + 1, first)
    bandwidths <- c(best(degree, 0, for_bias), for_bias)
  }
  fits <- lapply(sides, local_fit, bandwidths[1], degree, kernel)
  higher <- lapply(sides, local_fit, bandwidths[2], degree + 1, kernel)
  jumps <- fits[[2]]$coefficients[1, ] - fits[[1]]$coefficients[1, ]
  biases <- fits[[2]]$bias[1] * higher[[2]]$coefficients[degree + 2, ] - fits[[1]]$bias[1] * higher[[1]]$coefficients[degree + 2, ]
  mixes <- adjusted(fits)
  mix <- linearised(mixes, jumps)
  ends <- c(jumps %*% mixes, 1)
  is_fuzzy <- responses == 2 && any(vapply(fits, function(fit) varies(fit$side, fit$rows), NA))
  parts <- do.call(rbind, Map(function(fit, higher) {
    rows <- max(fit$rows, higher$rows)
    plain <- fit$loadings[, 1]
    cbind(parts_of(fit, plain, mix, rows), parts_of(higher, plain - fit$bias[1] * higher$loadings[, degree + 2], mix, rows),
      if (is_fuzzy) parts_of(fit, plain, mixes[, 2], rows))
  }, fits, higher))
  estimates <- c(jump = ends[1] / ends[2], corrected = ends[1] / ends[2] - sum(mix * biases), first_stage = if (is_fuzzy) ends[2])
  designed(estimates, crossprod(parts), s, bandwidth = bandwidths[1], distances = s$at)
}

# Cattaneo, Jansson and Ma (2020), with the defaults of rddensity.
density_test <- function(model) {
  at <- model$distances
  count <- length(at)
  sides <- lapply(split(data.frame(at, w = 1, columns = rank(at, ties.method = "max") / (count - 1)), at >= 0), function(side) side[order(abs(side$at)), ])
  least <- function(degree) vapply(sides, function(side) max(head(unique(abs(side$at)), 21 + degree)), 0)
  bounded <- function(width, degree) max(min(width, max(abs(at))), least(degree))
  z <- mean(at) / sd(at)
  pilot <- function(ratio, hermite, rate) sd(at) * (ratio / (hermite^2 * dnorm(z) * count))^rate
  # The density at the cutoff, and its jackknife variance: a row moves the share of every other row at or above it.
  slope <- function(side, bandwidth, degree) {
    fit <- local_fit(side, bandwidth, degree)
    loadings <- fit$loadings[order(side$at), 2]
    above <- rev(cumsum(rev(loadings)))[rank(sort(side$at), ties.method = "min")] - loadings
    c(fit$coefficients[2], sum(above[fit$w[order(side$at)] > 0]^2) / (count - 1)^2)
  }
  for_variance <- bounded(pilot(960 / 7, z^2 - 1, 1 / 5), 2)
  for_bias <- bounded(pilot(37739520 / 11 * 1.25, z^4 - 6 * z^2 + 3, 1 / 9), 4)
  variances <- vapply(sides, function(side) for_variance * slope(side, for_variance, 2)[2], 0)
  biases <- vapply(sides, function(side) -3 / 7 * local_fit(side, for_bias, 4)$coefficients[4], 0)
  best <- function(variance, bias) (variance / (4 * bias^2))^0.2
  joint <- vapply(c(diff(biases), sum(biases)), function(bias) bounded(best(sum(variances), bias), 2), 0)
  own <- pmax(pmin(best(variances, biases), vapply(sides, function(side) max(abs(side$at)), 0)), least(2))
  found <- mapply(slope, sides, pmin(pmax(own, min(joint)), max(joint)), 3)
  statistic <- unname(diff(found[1, ])^2 / sum(found[2, ]))
  list(statistic = statistic, p = pchisq(statistic, 1, lower.tail = FALSE))
}
