defaults:
  Colony:
    {resources: normal, artifact: false, rebelling: false, has_project: false, rush_defense: false, rush_ships: false,
     max_production: 100, held: 0, industry_need: 0, population_full: true, factories_full: true,
     industry: 0, ecology: 2, research: 48}

scenarios:
  - name: The poorest colony is paid first
    inputs:
      reserve: 30
      total_production: 70
      colonies: [{id: 0, production: 50, industry_need: 500}, {id: 1, production: 20, industry_need: 500}]
    expect:
      blackboard: {reserve_after: 0, funded: {0: 10, 1: 20}}
  - name: A reserve exactly on target moves no slider
    inputs: {reserve: 10, total_production: 100, colonies: [{id: 0, production: 100}]}
    expect:
      not_ran: [Refill the reserve]
  - table: cases/treasurer.jsonl
