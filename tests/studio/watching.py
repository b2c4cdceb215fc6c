"""What the tests of Watch and of the offline page share."""

TWICE = """
inputs: {power: number}
root:
  sequence:
    - name: Count
      for_each: n in [1, 2, 3]
      then: {name: Odd, check: n % 2 == 1}
    - selector:
        - {name: Dear, use: buy, with: {cost: 90}}
        - {name: Cheap, use: buy, with: {cost: 10}}
        - name: Rest
          sequence: [{name: Nap, wait: 1}, {command: wake}]
subtrees:
  buy(cost): {name: Pay, if: power >= cost, command: pay, until: done}
"""


def card(page, name):
    return page.locator(f'li[aria-label="{name}"] > .card')


def selected(page):
    return page.locator(".tree [aria-selected=true]")


def why(page):
    return page.locator(".reasons")


def go(client, at, turn):
    answer = client.ask("watch/move", at=at, how="go", amount=turn)
    while not answer["done"]:
        answer = client.ask("watch/move", at=at, how="wait")
