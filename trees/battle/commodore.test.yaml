defaults:
  ShipReport: {at: {x: 0, y: 0}, hull: 100, health: 1}
  Mission: {goal: {x: 50, y: 0}}
inputs: {style: bold, ability: 1, experience: 1, superior: admiral}
orders:
  - Mission: {sender: admiral, task: assault}
reports:
  - ShipReport: {sender: troops, id: 1, kind: transport}
  - ShipReport: {sender: heavy, id: 2, kind: battleship}
  - ShipReport: {sender: escort-1, id: 3, kind: destroyer}
  - ShipReport: {sender: escort-2, id: 4, kind: destroyer}
  - ShipReport: {sender: picket-1, id: 5, kind: frigate}
  - ShipReport: {sender: picket-2, id: 6, kind: frigate}

scenarios:
  - name: Forms a core, a screen ahead and a ring of pickets
    expect:
      says: Following the order of admiral to assault
      sent:
        - Station: {to: troops, post: objective, guide: none, place: {x: 50, y: 0}}
        - Station: {to: heavy, post: close_escort, guide: 1, place: {x: 2, y: 0}}
        - Station: {to: escort-1, post: escort, place: {x: 5, y: 0}}
        - Station: {to: escort-2, post: escort, place: {x: 4.6, y: 1.9}}
        - Station: {to: picket-1, post: picket, place: {x: 9, y: 0}}
        - Station: {to: picket-2, post: picket, place: {x: -9, y: 0}}
        - ForceReport: {to: admiral, hull: 600, transports: 1}
  - name: The mission decides which are the objective ships
    orders:
      - Mission: {sender: admiral, task: destroy}
    expect:
      sent:
        - Station: {to: troops, post: close_escort}
        - Station: {to: heavy, post: objective}
  - name: Screens each side that its ships report a threat from
    reports:
      - ShipReport: {sender: heavy, id: 2, kind: battleship}
      - ShipReport: {sender: escort-1, id: 3, kind: destroyer, sighting: {id: 8, name: east, x: 20, y: 0}}
      - ShipReport: {sender: escort-2, id: 4, kind: destroyer, sighting: {id: 9, name: west, x: -15, y: 0}}
    expect:
      sent:
        - Station: {to: escort-1, place: {x: 5, y: 0}}
        - Station: {to: escort-2, place: {x: -5, y: 0}}
        - Engage: {to: heavy, target: {id: 9, name: west, x: -15, y: 0}}
  - name: Lets an escort hunt once the core is screened
    constants: {SCREEN: 1}
    expect:
      sent:
        - Station: {to: escort-1, post: escort}
        - Station: {to: escort-2, post: hunter}
  - name: Calls a ship in to the core when it is past the doctrine's tolerance
    orders:
      - Mission: {sender: admiral, task: destroy}
      - Doctrine: {sender: admiral, aim: destroy, tolerance: 0.2, missiles_free: true, authority: 1}
    reports:
      - ShipReport: {sender: heavy, id: 2, kind: battleship}
      - ShipReport: {sender: picket-1, id: 5, kind: frigate, health: 0.7}
    expect:
      sent:
        - Station: {to: picket-1, post: close_escort, place: {x: 2, y: 0}}
        - Doctrine: {to: picket-1, tolerance: 0.2}
  - name: Stops to fight a near enemy
    orders:
      - Mission: {sender: admiral, task: destroy}
    reports:
      - ShipReport: {sender: heavy, id: 2, kind: battleship, sighting: {id: 8, name: east, x: 5, y: 0}}
    expect:
      sent:
        - Station: {to: heavy, place: {x: 0, y: 0}}
  - name: Passes on a withdrawal
    orders:
      - Mission: {sender: admiral, task: withdraw}
    expect:
      sent:
        - Station: {to: picket-2, post: leaving}
  - name: A cautious commodore holds while it thinks the mission over
    inputs: {style: cautious}
    ticks:
      - expect: {ran: [No mission yet]}
      - now: 5
        expect: {ran: [Advance]}
