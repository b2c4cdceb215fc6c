scenarios:
  - table: cases/scientist_split.jsonl
