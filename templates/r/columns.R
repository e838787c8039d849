# The value `k` periods earlier, which is missing after a gap. Without `time`, it is `k` rows earlier.
lagged <- function(x, k = 1, time = NULL, by = list()) {
  groups <- group_numbers(by, length(x))
  time <- if (is.null(time)) ave(seq_along(x), groups, FUN = seq_along) else periods(time)
  known <- !is.na(time) & Reduce(`&`, lapply(by, Negate(is.na)), TRUE)
  key <- function(time) ifelse(known, sprintf("%d %.0f", as.integer(groups), time + 0), NA)
  x[match(key(time - k), key(time), incomparables = NA)]
}

# Dates count in the longest step of months or days that fits them all.
periods <- function(time) {
  if (!inherits(time, "Date")) return(time)
  date <- as.POSIXlt(time)
  is_monthly <- length(unique(stats::na.omit(date$mday))) == 1 || all(as.POSIXlt(time + 1)$mday == 1, na.rm = TRUE)
  counts <- if (is_monthly) 12 * date$year + date$mon else as.numeric(time)
  counts <- counts - min(counts, na.rm = TRUE)
  divisor <- function(a, b) if (b == 0) a else divisor(b, a %% b)
  counts / max(Reduce(divisor, unique(stats::na.omit(counts))), 1)
}

# Like ifelse(), but dates stay dates and factors give their labels.
choose_value <- function(test, yes, no) {
  count <- max(length(test), length(yes), length(no))
  stack_columns(list(rep(yes, length.out = count), rep(no, length.out = count)))[seq_len(count) + count * !test]
}

# Takes conditions and values in turn, and gives the value of the first condition that is true.
first_case <- function(..., .default = NA) {
  cases <- list(...)
  if (!length(cases)) return(.default)
  choose_value(cases[[1]] %in% TRUE, cases[[2]], do.call(first_case, c(cases[-(1:2)], list(.default = .default))))
}

first_present <- function(...) Reduce(function(x, other) choose_value(is.na(x), other, x), list(...))

is_between <- function(x, left, right) x >= left & x <= right

# The log of a negative number is invalid, which is not missing.
is_missing <- function(x) is.na(x) & !(if (is.double(x)) is.nan(unclass(x)) else FALSE)

# Like paste(), but missing when a part is.
paste_present <- function(..., sep = " ") {
  replace(paste(..., sep = sep), Reduce(`|`, lapply(list(...), is.na)), NA)
}

has_part <- function(x, part) as.logical(mapply(function(x, part) regexpr(part, x, fixed = TRUE) > 0, as.character(x), part))

date_part <- function(x, part) {
  date <- as.POSIXlt(as.Date(x))
  switch(part, year = date$year + 1900, quarter = date$mon %/% 3 + 1, month = date$mon + 1, day = date$mday)
}

present <- function(x) x[!is.na(x)]

count_of <- function(x) if (is.logical(x)) sum(x, na.rm = TRUE) else sum(!is.na(x))

# The summary of no values is missing, where R's min() and max() would be infinite.
extreme <- function(pick, ..., na.rm = TRUE) if (all(is.na(c(...)))) NA else pick(..., na.rm = na.rm)

weighted_mean <- function(x, w, na.rm = TRUE) {
  used <- !na.rm | !is.na(x + w)
  sum((x * w)[used]) / sum(rep_len(w, length(x))[used])
}
