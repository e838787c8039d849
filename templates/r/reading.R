# A delimited file, or a table typed into its block. `header` and `drop_lines` count lines from 1.
read_text <- function(file, lines = NULL, delimiter = ",", encoding = "UTF-8", header = 1, drop_lines = NULL,
                      last_line = Inf, quote = "\"", ...) {
  if (is.null(lines)) {
    bytes <- readBin(project_file(file), "raw", file.size(project_file(file)))
    text <- sub("^\ufeff", "", iconv(list(bytes), encoding, "UTF-8"))
    lines <- strsplit(gsub("\r+\n|\r", "\n", text, perl = TRUE), "\n", fixed = TRUE)[[1]]
  }
  lines <- lines[seq_along(lines) >= header & seq_along(lines) <= last_line & !seq_along(lines) %in% drop_lines]
  separator <- if (delimiter == " ") "" else delimiter
  counts <- count.fields(textConnection(lines), separator, quote = quote, comment.char = "")
  cells <- read.table(
    text = lines, sep = separator, quote = quote, comment.char = "", na.strings = character(), fill = TRUE,
    strip.white = TRUE, colClasses = "character", col.names = seq_len(max(counts, na.rm = TRUE))
  )
  typed_table(cells, ...)
}

unzipped <- function(file, member) {
  utils::unzip(project_file(file), member, junkpaths = TRUE, exdir = tempfile())
}

gunzipped <- function(file) {
  plain <- tempfile(fileext = sub("[.]gz$", "", basename(file), ignore.case = TRUE))
  from <- gzfile(project_file(file), "rb")
  to <- file(plain, "wb")
  on.exit(lapply(list(from, to), close))
  while (length(bytes <- readBin(from, "raw", 1e7))) writeBin(bytes, to)
  plain
}

# Times stand on the clock of their own zone, and durations keep their units.
read_r <- function(path, object = NULL, row_names = FALSE, encoding = "UTF-8") {
  objects <- new.env()
  data <- if (is.null(object)) readRDS(path) else get(intersect(object, load(path, objects)), objects)
  columns <- Filter(function(x) is.atomic(x) && NCOL(x) == 1 && !is.complex(x) && !is.raw(x), unclass(data))
  decoded <- function(x) ifelse(validUTF8(x) | Encoding(x) == "latin1", enc2utf8(x), iconv(x, encoding, "UTF-8"))
  lapply(c(if (row_names) list(rowname = attr(data, "row.names")), setNames(columns, decoded(names(columns)))), function(x) {
    if (inherits(x, "POSIXct")) return(on_the_clock(x, c(setdiff(attr(x, "tzone")[1], ""), "UTC")[1]))
    if (inherits(x, "hms")) return(as_clock(unclass(x)))
    if (inherits(x, "Date")) return(x)
    if (inherits(x, "integer64")) {
      parts <- matrix(readBin(writeBin(as.vector(unclass(x)), raw(), endian = "little"), "integer", 4 * length(x), 2, FALSE, "little"), 4)
      high <- parts[4, ] - 65536 * (parts[4, ] >= 32768)
      return(ifelse(high == -32768, NA, ((high * 65536 + parts[3, ]) * 65536 + parts[2, ]) * 65536 + parts[1, ]))
    }
    plain <- if (is.factor(x)) as.character(x) else as.vector(unclass(x))
    plain[plain %in% attr(x, "na_values")] <- NA
    if (length(attr(x, "na_range"))) plain[which(plain >= attr(x, "na_range")[1] & plain <= attr(x, "na_range")[2])] <- NA
    if (is.character(plain)) decoded(plain) else plain
  })
}

# haven leaves months, quarters and weeks as seconds since 14 October 1582.
read_spss <- function(path, ...) {
  lapply(haven::read_sav(path, ...), function(x) {
    format <- paste0("", attr(x, "format.spss"))
    if (is.numeric(x) && grepl("^(MOYR|QYR|WKYR|YMDHMS)", format)) return(.Date((as.numeric(x) - 12219379200) / 86400))
    if (is.numeric(x) && grepl("^MTIME", format)) as_clock(x) else x
  })
}

read_ods_sheet <- function(file, sheet, ...) {
  cells <- readODS::read_ods(
    project_file(file), sheet, col_names = FALSE, col_types = NA, .name_repair = "minimal"
  )
  typed <- function(cell) if (grepl("^-?(0|[1-9][0-9]{0,14})([.][0-9]+)?(e[+-]?[0-9]+)?$", cell, TRUE)) as.numeric(cell) else cell
  sheet_table(lapply(cells, function(column) lapply(replace(column, column == "", NA), typed)), ...)
}

read_sheet <- function(file, sheet, ...) {
  cells <- readxl::read_excel(
    project_file(file), sheet, readxl::cell_limits(c(1, 1), c(NA, NA)),
    col_names = FALSE, col_types = "list", .name_repair = "minimal"
  )
  sheet_table(cells, ...)
}

# Each of the `merged` ranges is its first row and column and its last.
sheet_table <- function(cells, header = 1, drop_lines = NULL, last_line = Inf, merged = list(), decimal = ".", ...) {
  cells <- fill_merged(unname(as.list(cells)), merged)
  as_text <- function(cell) {
    if (is.na(cell)) return("")
    if (inherits(cell, "POSIXct") && format(cell, "%Y") < "1901") return(as_clock(as.numeric(cell) + 2209075200))
    if (inherits(cell, "POSIXct")) return(format(cell, "%Y-%m-%d %H:%M:%S", tz = "UTC"))
    if (!is.numeric(cell)) return(as.character(cell))
    short <- sprintf("%.15g", cell)
    chartr(".", decimal, if (as.numeric(short) == cell) short else sprintf("%.17g", cell))
  }
  lines <- setdiff(header:min(length(cells[[1]]), last_line), drop_lines)
  typed_table(list2DF(lapply(cells, function(column) vapply(column[lines], as_text, ""))), decimal = decimal, ...)
}

# A range's value goes into each of its rows that has a cell. It spreads sideways only in a row with a number.
fill_merged <- function(columns, ranges) {
  filled <- columns
  for (range in ranges) for (row in range[1]:range[3]) {
    if (row > length(columns[[1]]) || range[2] > length(columns)) next
    cells <- lapply(columns, `[[`, row)
    if (all(vapply(cells, is.na, NA))) next
    is_data <- any(vapply(if (row == range[1]) cells[-range[2]] else cells, is.numeric, NA))
    for (column in range[2]:(if (is_data) min(range[4], length(columns)) else range[2])) filled[[column]][row] <- columns[[range[2]]][range[1]]
  }
  filled
}

as_clock <- function(seconds) {
  seconds <- round(as.numeric(seconds))
  ifelse(is.na(seconds), NA, sprintf("%02d:%02d:%02d", seconds %/% 3600, seconds %/% 60 %% 60, seconds %% 60))
}

without_codes <- function(x, codes) replace(x, x %in% (if (is.numeric(x)) suppressWarnings(as.numeric(codes)) else codes), NA)

# Cells as typed, under a row of names. `columns` gives the names and positions, where that row is irregular.
# Columns that are not `labels` or `dates` hold numbers or logical values, among which a word such as n/a is missing.
typed_table <- function(cells, columns = NULL, missing = NULL, decimal = ".", thousands = NULL, text = NULL,
                        labels = NULL, dates = NULL, date_order = c("dmy", "mdy", "ymd"), ignore_case = NULL) {
  cells[] <- lapply(cells, trimws, whitespace = "[\\h\\v]")
  if (is.null(columns)) columns <- setNames(seq_along(cells), unlist(cells[1, ]))[unlist(cells[1, ]) != ""]
  data <- setNames(cells[seq_len(nrow(cells)) > 1 & rowSums(cells != "") > 0, columns, drop = FALSE], names(columns))
  as_numbers <- function(x) {
    x <- gsub(sprintf("[\\h%s%s]", paste0(thousands, ""), if (decimal == ".") "," else "."), "", x, perl = TRUE)
    numbers <- suppressWarnings(as.numeric(chartr(decimal, ".", sub("[\u2212\u2013]", "-", x))))
    seconds <- function(units) sum(as.numeric(units) * c(3600, 60, 1)[seq_along(units)])
    is_clock <- grepl("^[0-9]+:[0-9]", x)
    numbers[is_clock] <- vapply(strsplit(as.character(x[is_clock]), ":"), seconds, 0)
    replace(numbers, !is.finite(numbers), NA)
  }
  data[] <- Map(function(x, name) {
    x[x == ""] <- NA
    if (name %in% text) return(x)
    x[x %in% missing] <- NA
    if (name %in% labels) return(x)
    serial <- name %in% dates & grepl("^[0-9]{4,5}([.][0-9]+)?$", x)
    x[serial] <- format(.POSIXct(round(86400 * (as.numeric(x[serial]) - 25569)), "UTC"), "%Y-%m-%d %H:%M:%S")
    if (name %in% dates) return(as_dates(replace(x, !grepl("[0-9].*[0-9]", x), NA), date_order))
    if (any(tolower(x) %in% c("true", "false"))) return(as.logical(toupper(x)))
    replace(as_numbers(x), as_numbers(x) %in% as_numbers(missing), NA)
  }, data, names(data))
  data[ignore_case] <- lapply(data[ignore_case], commonest_spelling)
  `row.names<-`(data, NULL)
}

# Tries each order of day, month and year in turn. A time of day becomes a fraction.
as_dates <- function(x, orders) {
  clock <- "[ T](\\d+):(\\d+)(?::([\\d.]+))? ?([ap]m)? ?(?:z|utc|[+-]\\d\\d(?::?\\d\\d)?)?$"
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
    if (identical(is.na(dates), is.na(x))) return(.Date(round((as.numeric(dates) + times) * 86400000) / 86400000))
  }
  stop("cannot read dates such as ", x[!is.na(x) & is.na(dates)][1], call. = FALSE)
}

commonest_spelling <- function(x) {
  spellings <- names(sort(-table(factor(x, unique(x)))))
  spellings[match(tolower(x), tolower(spellings))]
}

# Days since 1970 by the clock of a zone, which is a name or an offset such as +05:30.
on_the_clock <- function(times, zone = "UTC") {
  if (grepl("^[+-]", zone)) {
    hours <- sum(as.numeric(strsplit(substring(zone, 2), ":")[[1]]) / c(1, 60))
    return(on_the_clock(times + 3600 * hours * if (startsWith(zone, "-")) -1 else 1))
  }
  clock <- as.POSIXlt(times, tz = zone)
  .Date(round(1000 * (86400 * as.numeric(as.Date(clock)) + 3600 * clock$hour + 60 * clock$min + clock$sec)) / 86400000)
}

# A table with types of its own, without its labels, as plain numbers, text and dates.
plain_table <- function(data, missing = NULL, text = NULL, ignore_case = NULL, levels = list(), zones = list()) {
  data[names(zones)] <- Map(on_the_clock, data[names(zones)], zones)
  data <- list2DF(lapply(Filter(Negate(is.list), as.list(data)), function(x) {
    if (inherits(x, "POSIXct")) return(on_the_clock(x))
    if (inherits(x, "hms")) return(as_clock(x))
    if (inherits(x, "difftime")) return(as.numeric(x, units = "secs"))
    if (inherits(x, "Date")) return(.Date(as.numeric(x)))
    x <- if (is.factor(x)) as.character(x) else as.vector(unclass(x))
    if (is.character(x)) x <- trimws(x) else if (!is.logical(x)) x <- as.numeric(x)
    replace(x, is.na(x) | x %in% c("", missing), NA)
  }))
  data[text] <- lapply(data[text], as.character)
  data[names(levels)] <- Map(factor, data[names(levels)], levels)
  data[ignore_case] <- lapply(data[ignore_case], commonest_spelling)
  data
}
