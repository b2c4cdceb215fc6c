inputs: {style: cautious, ability: 0.9, experience: 1, garrison: 1}
reports:
  - FleetReport: {sender: admiral, losses: 0}

scenarios:
  - name: Holds the missiles until the fleet is hit
    ticks:
      - expect:
          sent:
            - Doctrine: {to: admiral, aim: assault, tolerance: 0.5, missiles_free: false, authority: 0.9}
      - reports:
          - FleetReport: {sender: admiral, losses: 0.01}
        expect:
          sent:
            - Doctrine: {missiles_free: true}
  - name: Raises the tolerance on the spot when its planet is besieged
    inputs: {garrison: 0.9}
    expect:
      sent:
        - Doctrine: {tolerance: 0.95}
