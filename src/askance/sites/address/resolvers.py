"""IP addresses that are public names in their own right, and on which nobody else can publish.

A list of all open resolvers would not do: anyone can run one beside a phishing page.
"""

_BY_OPERATOR = {
    "Cisco OpenDNS": "208.67.222.222 208.67.220.220 2620:119:35::35 2620:119:53::53",
    "Cloudflare": "1.1.1.1 1.0.0.1 2606:4700:4700::1111 2606:4700:4700::1001",
    "Google": "8.8.8.8 8.8.4.4 2001:4860:4860::8888 2001:4860:4860::8844",
    "Quad9": "9.9.9.9 149.112.112.112 2620:fe::fe 2620:fe::9",
}
RESOLVERS = {ip: operator for operator, ips in _BY_OPERATOR.items() for ip in ips.split()}
