scenarios:
  - table: cases/target_choice.jsonl
