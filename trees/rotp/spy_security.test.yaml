scenarios:
  - table: cases/spy_security.jsonl
