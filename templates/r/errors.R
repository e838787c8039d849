# The estimates from the model's own call on the rows `kept`, where a term such as poly(x) keeps its constants. One that
# those rows cannot give is 0.
refitted <- function(model, rows, kept = seq_len(nrow(rows))) {
  call <- model$call
  if (inherits(model, "solved")) rows <- rows[kept, , drop = FALSE] else call$subset <- kept
  again <- coef(suppressMessages(eval(call, list(rows = rows), globalenv())))
  estimated <- names(stats::na.omit(coef(model)))
  setNames(ifelse(is.na(again[estimated]), 0, again[estimated]), estimated)
}

# Leaves out one cluster at a time, and centres on the whole sample's estimates.
jackknife <- function(model, rows, clusters) {
  estimates <- stats::na.omit(coef(model))
  shifts <- vapply(unique(clusters), function(cluster) refitted(model, rows, which(clusters != cluster)) - c(estimates), c(estimates))
  shifts <- matrix(shifts, length(estimates), dimnames = list(names(estimates), NULL))
  count <- length(unique(clusters[is_counted(model)]))
  structure(tcrossprod(shifts) * (count - 1) / count, df = count - 1)
}

# A sandwich around the scores summed in groups. `weights_with` gives the weight of one group with each.
weighted_pairs <- function(model, groups, weights_with) {
  scores <- rowsum(sandwich::estfun(model), groups)
  near <- do.call(rbind, lapply(seq_len(nrow(scores)), function(group) colSums(weights_with(group) * scores)))
  bread <- sandwich::bread(model) / nobs(model)
  bread %*% crossprod(scores, near) %*% bread * sum(is_counted(model)) / residual_df(model)
}

driscoll_kraay <- function(model, time, lag = floor(sqrt(sqrt(count)))) {
  periods <- match(time, sort(unique(time[is_counted(model)])), nomatch = 1)
  count <- max(periods)
  covariance <- weighted_pairs(model, periods, function(own) pmax(1 - abs(seq_len(count) - own) / (lag + 1), 0))
  structure(covariance * count / (count - 1) * (1 - 1 / sum(is_counted(model))), df = if (is.null(model$family)) count - 1)
}

# Distances are by Pythagoras, with a degree of longitude narrowed midway between the two latitudes.
conley <- function(model, latitude, longitude, km) {
  places <- group_numbers(list(latitude, longitude))
  north <- latitude[match(seq_len(max(places)), places)]
  east <- longitude[match(seq_len(max(places)), places)]
  weighted_pairs(model, places, function(own) {
    across <- abs((east - east[own] + 180) %% 360 - 180) * cos((north + north[own]) * pi / 360)
    111.0000937576 * sqrt((north - north[own])^2 + across^2) <= km
  })
}
