# Made-up people at a made-up firm.
roles:
  accounts: {categories: [payments]}
  logistics: {categories: [shipping]}
users:
  ada: {role: accounts}
  ben:
    - {role: logistics}
    - {from: 2026-04-01, roles: [logistics, accounts]}
exempt:
  categories: [wellbeing]
  phrases: [staff council]
