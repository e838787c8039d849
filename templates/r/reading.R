# A delimited file, or a table typed into its block. `header` and `drop_lines` count lines from 1.
read_text <- function(file, lines = NULL, delimiter = ",", encoding = "UTF-8", header = 1, drop_lines = NULL, ...) {
  if (is.null(lines)) {
    bytes <- readBin(project_file(file), "raw", file.size(project_file(file)))
    text <- sub("^\ufeff", "", iconv(list(bytes), encoding, "UTF-8"))
    lines <- strsplit(gsub("\r+\n|\r", "\n", text, perl = TRUE), "\n", fixed = TRUE)[[1]]
  }
  lines <- lines[seq_along(lines) >= header & !seq_along(lines) %in% drop_lines]
  separator <- if (delimiter == " ") "" else delimiter
  counts <- count.fields(textConnection(lines), separator, quote = "\"", comment.char = "")
  cells <- read.table(
    text = lines, sep = separator, quote = "\"", comment.char = "", na.strings = character(), fill = TRUE,
    strip.white = TRUE, colClasses = "character", col.names = seq_len(max(counts, na.rm = TRUE))
  )
  typed_table(cells, ...)
}

read_sheet <- function(file, sheet, header = 1, drop_lines = NULL, decimal = ".", ...) {
  cells <- readxl::read_excel(
    project_file(file), sheet, readxl::cell_limits(c(1, 1), c(NA, NA)),
    col_names = FALSE, col_types = "list", .name_repair = "minimal"
  )
  as_text <- function(cell) {
    if (is.na(cell)) return("")
    if (inherits(cell, "POSIXct")) return(format(cell, "%Y-%m-%d %H:%M:%S", tz = "UTC"))
    if (!is.numeric(cell)) return(as.character(cell))
    short <- sprintf("%.15g", cell)
    chartr(".", decimal, if (as.numeric(short) == cell) short else sprintf("%.17g", cell))
  }
  lines <- setdiff(header:nrow(cells), drop_lines)
  typed_table(list2DF(lapply(unname(as.list(cells)), function(column) vapply(column[lines], as_text, ""))), decimal = decimal, ...)
}

# Cells as typed, under a row of names. `columns` gives the names and places, where that row is irregular.
typed_table <- function(cells, columns = NULL, missing = NULL, decimal = ".", thousands = NULL, text = NULL,
                        dates = NULL, date_order = c("dmy", "mdy", "ymd"), ignore_case = NULL) {
  cells[] <- lapply(cells, trimws, whitespace = "[\\h\\v]")
  if (is.null(columns)) columns <- setNames(seq_along(cells), unlist(cells[1, ]))[unlist(cells[1, ]) != ""]
  data <- setNames(cells[seq_len(nrow(cells)) > 1 & rowSums(cells != "") > 0, columns, drop = FALSE], names(columns))
  as_numbers <- function(x) {
    if (!is.null(thousands)) x <- gsub(if (thousands == " ") "\\h" else sprintf("[%s]", thousands), "", x, perl = TRUE)
    suppressWarnings(as.numeric(chartr(paste0(decimal, "\u2212"), ".-", x)))
  }
  data[] <- Map(function(x, name) {
    x[x == ""] <- NA
    if (name %in% text) return(x)
    x[x %in% missing] <- NA
    numbers <- as_numbers(x)
    if (name %in% dates) return(as_dates(x, date_order))
    if (identical(is.na(numbers), is.na(x))) return(replace(numbers, numbers %in% as_numbers(missing), NA))
    if (all(tolower(x) %in% c("true", "false", NA))) tolower(x) == "true" else x
  }, data, names(data))
  data[ignore_case] <- lapply(data[ignore_case], commonest_spelling)
  `row.names<-`(data, NULL)
}

# Tries each order of day, month and year in turn. A time of day becomes a fraction.
as_dates <- function(x, orders) {
  clock <- "[ T](\\d+):(\\d+)(?::([\\d.]+))? ?([ap]m)?z?$"
  times <- vapply(regmatches(x, regexec(clock, x, TRUE, perl = TRUE)), function(part) {
    units <- as.numeric(part[2:4])
    if (length(part) && nzchar(part[5])) units[1] <- units[1] %% 12 + 12 * (tolower(part[5]) == "pm")
    sum(units / c(24, 1440, 86400), na.rm = TRUE)
  }, 0)
  days <- tolower(sub(clock, "", x, TRUE, perl = TRUE))
  parts <- regmatches(days, gregexpr("[0-9]+|[a-z]+", days))
  for (order in orders) {
    dates <- as.Date(vapply(parts, function(part) {
      if (length(part) != 3) return(NA_character_)
      named <- match(substr(part, 1, 3), tolower(month.abb))
      if (!is.na(named[2]) && order == "mdy") order <- "dmy"
      if (!is.na(named[1])) order <- "mdy" else if (nchar(part[1]) == 4) order <- "ymd"
      part <- as.integer(ifelse(is.na(named), part, named))[match(c("y", "m", "d"), strsplit(order, "")[[1]])]
      paste(part[1] + if (part[1] < 69) 2000 else if (part[1] < 100) 1900 else 0, part[2], part[3], sep = "-")
    }, ""), "%Y-%m-%d")
    if (identical(is.na(dates), is.na(x))) return(dates + times)
  }
  stop("cannot read dates such as ", x[!is.na(x) & is.na(dates)][1], call. = FALSE)
}

commonest_spelling <- function(x) {
  spellings <- names(sort(-table(factor(x, unique(x)))))
  spellings[match(tolower(x), tolower(spellings))]
}

# A Stata or Parquet table without its labels, as plain numbers, text and dates.
plain_table <- function(data, missing = NULL, text = NULL, ignore_case = NULL) {
  data <- list2DF(lapply(Filter(Negate(is.list), as.list(data)), function(x) {
    if (inherits(x, "POSIXct")) return(.Date(as.numeric(x) / 86400))
    if (inherits(x, "Date")) return(.Date(as.numeric(x)))
    x <- if (is.factor(x)) as.character(x) else as.vector(unclass(x))
    if (is.character(x)) x <- trimws(x) else if (!is.logical(x)) x <- as.numeric(x)
    replace(x, is.na(x) | x %in% c("", missing), NA)
  }))
  data[text] <- lapply(data[text], as.character)
  data[ignore_case] <- lapply(data[ignore_case], commonest_spelling)
  data
}
