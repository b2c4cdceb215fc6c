name: scientist
about: Splits research among the six fields, and chooses a tech for a field that has none.
include: [vocabulary.yaml, ../rotp/scientist_split.yaml, ../rotp/tech_choice.yaml]

inputs:
  idle_field: text or none

root:
  ladder:
    - use: scientist_split
    - name: Fund the fields
      command: fund_research
      with:
        computer: computer
        construction: construction
        force_field: force_field
        planetology: planetology
        propulsion: propulsion
        weapon: weapon
    - name: Start a project
      if: idle_field != None
      sequence:
        - use: tech_choice
        - command: study
          with:
            field: idle_field
            level: techs[tech].level
