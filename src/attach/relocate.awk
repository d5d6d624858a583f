# For each file that has an old path, writes FILE.relocated and prints FILE. A file starts with the
# path of an object beside it, which tells where its build directory was. Any other file is left alone.
function parent(path) {
  sub(/\/[^\/]*$/, "", path)
  return path
}

function moved(word) {
  if (index(word, old_build "/") == 1) return build substr(word, length(old_build) + 1)
  if (index(word, old_checkout "/") == 1) return checkout substr(word, length(old_checkout) + 1)
  return word
}

FNR == 1 {
  if (copy != "") close(copy)
  copy = ""
  folder = "/" parent(FILENAME)
  old_build = substr($1, 1, length(parent($1)) - length(folder))
  if ($1 ~ /\.o:?$/ && old_build folder == parent($1) && FILENAME !~ /[ \t*?[]/ &&
      (old_build != build || old_checkout != checkout)) {
    copy = FILENAME ".relocated"
    print FILENAME
  }
}

copy != "" {
  for (i = 1; i <= NF; i++) $i = moved($i)
  print >copy
}
