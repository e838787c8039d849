# The draws of repgen's bootstraps and permutations: a column for each replication, of `count` whole numbers below
# `among`. The generator is xoshiro256++, and a word of 64 bits is a row of four digits in base 65536, lowest first.
seeded_draws <- function(seed, replications, count, among) {
  size <- length(replications)
  word <- function(x) outer(rep_len(x, size), 65536^(0:3), function(x, unit) x %/% unit %% 65536)
  hex <- function(text) matrix(strtoi(substring(text, c(13, 9, 5, 1), c(16, 12, 8, 4)), 16), size, 4, byrow = TRUE)
  carry <- function(x) {
    for (digit in 1:3) x[, digit + 1] <- x[, digit + 1] + floor(x[, digit] / 65536)
    x - 65536 * floor(x / 65536)
  }
  xor <- function(x, y) `dim<-`(as.numeric(bitwXor(as.integer(x), as.integer(y))), dim(x))
  left <- function(x, bits) carry(cbind(matrix(0, size, bits %/% 16), x)[, 1:4, drop = FALSE] * 2^(bits %% 16))
  right <- function(x, bits) {
    x <- cbind(x, 0, 0, 0, 0)[, bits %/% 16 + 1:5, drop = FALSE] / 2^(bits %% 16)
    floor(x[, 1:4, drop = FALSE]) + 65536 * (x - floor(x))[, 2:5, drop = FALSE]
  }
  turn <- function(x, bits) left(x, bits) + right(x, 64 - bits)
  times <- function(x, y) carry(Reduce(`+`, lapply(1:4, function(digit) left(x, 16 * digit - 16) * y[, digit])))
  mix <- function(x) {
    x <- times(xor(x, right(x, 30)), hex("bf58476d1ce4e5b9"))
    x <- times(xor(x, right(x, 27)), hex("94d049bb133111eb"))
    xor(x, right(x, 31))
  }
  absorb <- function(hash, part) mix(xor(mix(carry(hash + hex("9e3779b97f4a7c15"))), word(part)))
  s <- lapply(0:3, function(lane) Reduce(absorb, list(seed, 0, replications), word(lane)))
  draws <- matrix(0, count, size)
  for (draw in seq_len(count)) {
    bits <- carry(turn(carry(s[[1]] + s[[4]]), 23) + s[[1]])
    draws[draw, ] <- Reduce(function(below, digit) floor((below + bits[, digit] * among) / 65536), 1:4, 0)
    third <- xor(s[[3]], s[[1]])
    fourth <- xor(s[[4]], s[[2]])
    s <- list(xor(s[[1]], fourth), xor(s[[2]], third), xor(third, left(s[[2]], 17)), turn(fourth, 45))
  }
  draws
}

# A list of what `f` makes of each replication's draws.
over_draws <- function(seed, replications, count, among, f) {
  batches <- unname(split(replications, seq_along(replications) %/% ceiling(2e7 / count)))
  do.call(c, lapply(batches, function(batch) lapply(asplit(seeded_draws(seed, batch, count, among), 2), f)))
}

# Draws the `units`, which are clusters or rows, with replacement.
pairs_bootstrap <- function(model, rows, units, reps, seed) {
  members <- split(seq_along(units), units)[sort(unique(units[is_counted(model)]))]
  again <- function(drawn) refitted(model, rows, unlist(members[sort(drawn) + 1], use.names = FALSE))
  cov(do.call(rbind, over_draws(seed, seq_len(reps) - 1, length(members), length(members), again)))
}

# A covariance whose tests and intervals come from resampling. `p_of` takes an estimate's gradient and standard error,
# and gives NULL or the p-value as a function of the null's t statistic. `joint` takes several values and gradients.
resampled <- function(covariance, p_of, joint) {
  reach <- function(x, level) {
    p <- p_of(attr(x, "gradient"), se(x))
    if (is.null(p)) return(NULL)
    vapply(c(1, -1), function(side) {
      rejects <- function(distance) p(side * distance) < (1 - level) * (1 - 1e-12)
      zero <- side * sum(attr(x, "gradient") * stats::na.omit(coef(attr(x, "model")))) / se(x)
      is_outside <- zero > 0 && rejects(zero)
      ends <- (if (is_outside) 0 else max(zero, 0)) + c(0, 2)
      while (!(is_outside && ends[2] >= zero || rejects(ends[2]))) {
        if (ends[2] > 1e6) return(-side * Inf)
        ends <- ends[2] * 1:2
      }
      if (is_outside) ends[2] <- min(ends[2], zero)
      for (round in 1:50) ends[1 + rejects(mean(ends))] <- mean(ends)
      -side * ends[1]
    }, 0)
  }
  structure(covariance, inference = list(p_of = p_of, reach = reach, joint = joint))
}

# The restricted wild cluster bootstrap-t. Draws that tie with the sample do not count as more extreme.
wild_bootstrap <- function(model, covariance, clusters, reps, seed) {
  clusters <- match(clusters, sort(unique(clusters[is_counted(model)])), nomatch = 1)
  count <- max(clusters)
  signs <- if (2^count <= reps) t(cbind(as.matrix(expand.grid(rep(list(c(1, -1)), count - 1))), 1))[, -1, drop = FALSE] else {
    words <- matrix(seeded_draws(seed, 0, count * ceiling(reps / 32), 2^32), ncol = count)
    t(1 - 2 * (words[(1:reps - 1) %/% 32 + 1, , drop = FALSE] %/% 2^((1:reps - 1) %% 32) %% 2))
  }
  share <- function(is_extreme) max(sum(is_extreme), 1) / (ncol(signs) + (2^count <= reps))
  root <- sqrt(model_weights(model))
  errors <- root * residuals(model)
  design <- qr(root * within_effects(model, regressors_of(model)), tol = 1e-14)
  # An estimate is the sum of the weighted outcomes times these.
  loadings <- function(gradient) drop(qr.Q(design) %*% backsolve(qr.R(design), gradient, transpose = TRUE))
  # Each draw's estimate, and each cluster's score for it, when the outcomes are `residuals` times the signs.
  flipped <- function(z, residuals, signs) {
    left <- qr.resid(design, root * within_effects(model, residuals / root * outer(clusters, 1:count, `==`)))
    list(estimates = drop(crossprod(rowsum(z * residuals, clusters), signs)), scores = rowsum(z * left, clusters) %*% signs)
  }
  p_of <- function(gradient, se) {
    z <- loadings(gradient)
    fixed <- flipped(z, errors, signs)
    moving <- flipped(z, se * z / sum(z^2), signs)
    factor <- se^2 / sum(rowsum(z * errors, clusters)^2)
    function(t) {
      variances <- factor * colSums((fixed$scores + t * moving$scores)^2)
      share((fixed$estimates + t * moving$estimates)^2 >= (abs(t) + 1e-10 * (1 + abs(t)))^2 * variances)
    }
  }
  joint <- function(values, gradients) {
    z <- apply(gradients, 1, loadings)
    each <- lapply(asplit(z, 2), function(own) flipped(c(own), errors + drop(z %*% solve(crossprod(z), values)), cbind(1, signs)))
    statistics <- vapply(seq_len(ncol(signs) + 1), function(draw) {
      estimates <- vapply(each, function(own) own$estimates[draw], 0)
      sum(estimates * solve(crossprod(vapply(each, function(own) own$scores[, draw], numeric(count))), estimates, tol = 0))
    }, 0)
    share(statistics > statistics[1] * (1 + 1e-8))
  }
  resampled(covariance, p_of, joint)
}

# Every different order of some codes.
arrangements <- function(codes) {
  is_first <- codes == codes[1]
  if (all(is_first)) return(list(codes))
  rest <- arrangements(codes[!is_first])
  place <- function(at) lapply(rest, function(others) replace(replace(codes, at, codes[1]), -at, others))
  do.call(c, combn(length(codes), sum(is_first), place, simplify = FALSE))
}

# Randomisation inference: the column `treatment` is shuffled among the `units`, within `blocks`. For one coefficient of
# least squares, each null is a constant effect that is taken out of the outcomes.
permuted <- function(model, covariance, regressors, treatment, blocks, units, reps, seed) {
  rows <- model$rows
  firsts <- match(seq_len(max(units)), units)
  arms <- match(rows[[treatment]], rows[[treatment]])[firsts]
  members <- split(seq_along(arms), blocks[firsts])
  under <- function(arms) `[[<-`(rows, treatment, value = rows[[treatment]][arms[units]])
  design <- design_of(model, regressors)
  actual <- design(rows)
  moves <- function(arm) colSums(design(under(0 * arms + arm)) != actual) > 0
  own <- which(Reduce(`|`, lapply(unique(arms), moves)))
  is_linear <- is.null(model$family) && !inherits(model, "solved")
  root <- sqrt(model_weights(model))
  again <- function(arms) {
    if (!is_linear) return(c(refitted(model, under(arms))[own], 0))
    x <- root * within_effects(model, cbind(outcome_of(model) - attr(actual, "offset"), actual[, own[1]], design(under(arms))))
    found <- qr.coef(qr(x[, -(1:2), drop = FALSE]), x[, 1:2])
    c(found[own, 1], if (length(own) == 1) found[own, 2] else 0)
  }
  shuffle <- function(words) {
    for (block in members) for (index in seq_along(block)) {
      pair <- block[c(index, floor(words[block[index]] * index / 2^32) + 1)]
      arms[pair] <- arms[rev(pair)]
    }
    again(arms)
  }
  ways <- exp(sum(vapply(members, function(block) lfactorial(length(block)) - sum(lfactorial(table(arms[block]))), 0)))
  found <- do.call(rbind, if (ways > reps + 0.5) c(list(again(arms)), over_draws(seed, seq_len(reps), length(arms), 2^32, shuffle)) else {
    vary <- function(all, block) do.call(c, lapply(arrangements(arms[block]), function(new) lapply(all, replace, block, new)))
    lapply(Reduce(vary, members, list(arms)), again)
  })
  estimates <- found[, seq_along(own), drop = FALSE]
  slopes <- found[, length(own) + 1]
  p_of <- function(gradient, se) {
    if (any(gradient[-own] != 0)) return(NULL)
    shifts <- drop(estimates %*% gradient[own] - slopes * sum(gradient * stats::na.omit(coef(model)))) / se
    function(t) max(sum(abs(shifts + slopes * t) >= abs(t) - 1e-8 * (1 + abs(t))), 1) / length(shifts)
  }
  joint <- function(values, gradients) {
    if (any(gradients[, -own] != 0)) return(NULL)
    drawn <- estimates %*% t(gradients[, own, drop = FALSE])
    sizes <- mahalanobis(rbind(values, drawn), FALSE, crossprod(drawn) / nrow(drawn))
    max(sum(sizes[-1] >= sizes[1] - 1e-8 * (1 + sizes[1])), 1) / nrow(drawn)
  }
  resampled(covariance, p_of, joint)
}
