scenarios:
  - table: cases/spymaster.jsonl
