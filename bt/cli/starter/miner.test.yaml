# yaml-language-server: $schema=scenarios.schema.json
inputs:  # every scenario starts from these
  load: 0
  raid: false
  mines:
    - {id: north, distance: 4, gold: 9}
    - {id: south, distance: 7, gold: 9}

scenarios:
  - name: Digs at the nearest mine
    expect:
      commands:
        - dig: {mine: north}

  - name: Leaves another miner's mine alone
    claims: [north]
    expect:
      commands:
        - dig: {mine: south}

  - name: Rests when every mine is taken
    claims: [north, south]
    expect:
      ran: Rest
      commands: []

  - name: Carries a full load home
    inputs: {load: FULL_LOAD}
    ticks:
      - expect: {ran: Deliver, commands: [go_home]}
      - inputs: {load: 0}
        results: {go_home: done}
        expect: {status: success}

  - name: Drops its work in a raid
    ticks:
      - expect: {commands: [dig]}
      - inputs: {raid: true}
        expect:
          ran: Take shelter
          cancelled: [dig]
          claims: []
