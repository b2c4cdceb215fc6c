# The commands of the empire world. docs/empire.md describes them.
include: ../rotp/common.yaml

enums:
  Ship: [fighter, bomber, settler, base]
  Cargo: [warships, settler]
  Work: [shipbuilding, defenses]
  Strike: [spare, bomb, invade]
  Item: [mine, fighter, shipyard, science]
  Stance: [stand_down, prepare_war, declare_war, offer_pact, offer_peace]

commands:
  fund_research: {computer: int, construction: int, force_field: int, planetology: int, propulsion: int, weapon: int}
  study: {field: text, level: int}
  adopt_design: {}
  mark_target: {mission: Strike, priority: number}
  send: {ships: Cargo, origin: text, star: text, strength: number or none}
  commission: {colony: text, ship: Ship, count: int}
  rush: {colony: text, work: Work}
  grant: {colony: text, amount: number}
  buy: {item: Item, count: int}
  direct_spies: {security: int, ticks: int, mission: text, sabotage: text}
  set_sliders: {ship: int, defense: int, industry: int, ecology: int, research: int, max_bases: int}
  fire: {target: int}
  retreat: {}
  take_stance: {stance: Stance}
