# Writes r.json: what R gives on data/survey.csv. Run from this folder, with psych and jsonlite: Rscript make.R
set.seed(1)
answers <- na.omit(read.csv("../../data/survey.csv", na.strings = c("", "99"))[paste0("q", 1:12)])
fit <- factanal(answers, 4, rotation = "varimax", scores = "regression")
components <- psych::principal(answers, 4, rotate = "varimax")
heights <- function(method) head(rev(hclust(dist(fit$scores), method)$height), 9)
explained <- function(k) with(kmeans(fit$scores, k, nstart = 300, iter.max = 100), betweenss / totss)

jsonlite::write_json(list(
  version = R.version.string,
  rows = nrow(answers),
  kmo = psych::KMO(answers)$MSA,
  loadings = unname(unclass(fit$loadings)),
  uniquenesses = unname(fit$uniquenesses),
  first_scores = unname(fit$scores[1:5, ]),
  component_loadings = unname(unclass(components$loadings)),
  top_heights = list(ward = heights("ward.D2"), ward.D = heights("ward.D")),
  r_squared_from_2 = sapply(2:8, explained)
), "r.json", auto_unbox = TRUE, digits = 8, pretty = TRUE)
