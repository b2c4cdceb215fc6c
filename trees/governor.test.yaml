inputs:
  {income: 100, waste_cost: 10, production: 120, capacity_used: 0.5, has_project: false, rush_defense: false,
   rush_ships: false, ship_need: 0, defense_need: 0, industry_need: 0, ecology_need: 10, desired_ships: 0,
   design_obsolete: false, prev_ship_ticks: 0, prev_research_ticks: 0, factories: 100, max_usable_factories: 100,
   factory_cost: 10, bases: 0, prev_max_bases: 0, has_contacts: false, attack_target: false, border_system: false,
   inner_system: true, resources: normal, artifacts: none}

scenarios:
  - name: A young colony spends everything on industry
    inputs: {industry_need: 500}
    expect:
      not_ran: [Research]
      blackboard: {ecology: 5, industry: 45, research: 0}
  - name: A finished colony researches
    expect:
      blackboard: {ecology: 5, research: 45}
  - name: An override still pays for cleanup
    inputs: {has_project: true, industry_need: 500}
    expect:
      blackboard: {ecology: 5, research: 45}
  - name: Exactly 85% of capacity holds nothing back
    inputs: {capacity_used: 0.85, industry_need: 500}
    expect:
      not_ran: [Developed inner system]
  - name: Ships must beat factories, not just match them
    inputs: {waste_cost: 0, prev_ship_ticks: 25, desired_ships: 1, ship_need: 800, factories: 128, max_usable_factories: 136}
    expect:
      not_ran: [Ships]
  - table: rotp/cases/governor.jsonl
