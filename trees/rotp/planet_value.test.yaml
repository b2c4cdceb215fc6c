scenarios:
  - table: cases/planet_value.jsonl
