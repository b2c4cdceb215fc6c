scenarios:
  - table: cases/tech_choice.jsonl
