inputs: {x: 10, y: 10}
team:
  wave: 2
  post: {x: 11, y: 10}
  target: {x: 50, y: 50}

scenarios:
  - name: Joins the next wave, waits at the post, and leaves with it
    ticks:
      - expect: {blackboard: {my_wave: 3}}
      - expect: {ran: [Guard, Hold], commands: []}
      - team: {wave: 3}
        expect: {blackboard: {group: assault}}
      - expect:
          ran: Attack
          commands:
            - advance: {x: 50, y: 50}

  - name: Goes where the commander moves the post
    blackboard: {my_wave: 3}
    team: {post.x: 20}
    expect:
      ran: Guard
      commands:
        - advance: {x: 20, y: 10}

  - name: Turns when the target moves far, but not when it shifts a little
    blackboard: {my_wave: 2, group: assault}
    ticks:
      - expect: {commands: [advance]}
      - team: {target.x: 52}
        expect: {status: running, commands: []}
      - team: {target.x: 20}
      - expect:
          commands:
            - advance: {x: 20, y: 50}
