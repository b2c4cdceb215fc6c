# 8:15: 'mix' has a key that is 'tnak', which is no Kind; did you mean 'tank'?
enums:
  Kind: [tank, ship]
commands:
  build: {mix: "table[Kind, int]"}
root:
  command: build
  with: {mix: {tnak: 3, ship: 1}}
