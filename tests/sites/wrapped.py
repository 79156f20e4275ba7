"""Made-up links, wrapped as each service's documentation or public examples show."""

import json
import re
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote

RUNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"


def escaped(link):
    return quote(link, "")


def base64(text):
    return urlsafe_b64encode(text.encode()).decode().rstrip("=")


def proofpoint_2(link):
    value = re.sub(r"[^A-Za-z0-9./]", lambda c: "".join(f"-{b:02X}" for b in c[0].encode()), link)
    return f"https://urldefense.proofpoint.com/v2/url?u={value.replace('/', '_')}&d=Dw&c=a&e="


def proofpoint_3(link):
    removed = []

    def stars(run):
        removed.append(run[0])
        return "*" if len(run[0].encode()) == 1 else "**" + RUNS[len(run[0].encode()) - 2]

    kept = re.sub(r"[^A-Za-z0-9:/?=&._-]{1,16}", stars, link)
    return f"https://urldefense.com/v3/__{kept}__;{base64(''.join(removed))}!!Ab!Cd$"


def mandrill(link):
    value = base64(json.dumps({"s": "a", "v": 1, "p": json.dumps({"u": 1, "url": link})}))
    return f"https://mandrillapp.com/track/click/1/decoy.example?p={value}"


def in_place(template):
    return lambda link: template.format(
        escaped(link), base64(link), escaped(link[len("https://") :])
    )


WRAPS = [proofpoint_2, proofpoint_3, mandrill]
WRAPS += map(
    in_place,
    """
    https://eur01.safelinks.protection.outlook.com/?url={0}&data=05%7Cjo%40corp.example
    https://nam12.safelinks.protection.outlook.com/ap/w-59584e83/?url={0}
    https://statics.teams.cdn.office.net/evergreen-assets/safelinks/1/atp-safelinks.html?url={0}
    https://urldefense.proofpoint.com/v1/url?u={0}&k=a https://secure-web.cisco.com/1Ab-c/{0}
    https://eu-west-1.protection.sophos.com?d=decoy.example&u={1}&i=a
    https://linkprotect.cudasvc.com/url?a={0}&c=E,1,a https://clicktime.symantec.com/3Ab?u={0}
    https://cas5-0-urlprotect.trendmicro.com:443/wis/clicktime/v1/query?url={0}&umid=1
    https://protect.checkpoint.com/v2/r01/___{0}___.YzJ1 https://url.avanan.click/v2/___{0}___.YX
    https://protect2.fireeye.com/v1/url?k=1&u={0} https://www.bing.com/ck/a?!&&p=1&u=a1{1}&ntb=1
    https://mcas-proxyweb.mcas.ms/certificate-checker?login=false&originalUrl={0}
    https://www.google.co.jp/url?sa=t&q=&url={0} https://www.google.de/amp/s/{2}
    https://translate.google.com/translate?sl=auto&u={0} https://duckduckgo.com/l/?uddg={0}
    https://a-example.cdn.ampproject.org/c/s/{2} https://r.search.yahoo.com/_ylt=A/RU={0}/RK=2
    https://adclick.g.doubleclick.net/pcs/click?xai=1&adurl={0} https://ad.doubleclick.net/clk;1;t?{0}
    https://ad.doubleclick.net/searchads/link/click?ds_dest_url={0} https://l.instagram.com/?u={0}
    https://lm.facebook.com/l.php?u={0}&h=A https://www.linkedin.com/safety/go/?url={0}
    https://www.linkedin.com/redir/redirect?url={0} https://www.youtube.com/redirect?event=a&q={0}
    https://slack-redir.net/link?url={0} https://steamcommunity.com/linkfilter/?u={0}
    https://out.reddit.com/t3_a?url={0} https://t.umblr.com/redirect?z={0} https://vk.com/away.php?to={0}
    https://a1.r.us-east-1.awstrack.me/L0/{0}/1/0100/Ab= https://click.pstmrk.it/3s/{2}/Ab/Cd
    https://a.lt.acemlna.com/Prod/link-tracker?redirectUrl={1} https://click.icptrack.com/r?destination={0}
    """.split(),
)
CARRIERS = [
    in_place(template)
    for template in """
    https://hop.example/out?to={0} https://hop.example/out/{0} https://hop.example/#{0}
    https://hop.example/out?a=https://decoy.example/&b={1} https://hop.example/r/{1}/1
    https://hop.example/#/out?url={2} https://hop.example/out?//{2} https://hop.example/#!{1}
    """.split()
]
RECIPIENT = b64encode(b"jo.doe@corp.example").decode()
MARKS = ["?utm_source=a", "?e=jo@corp.example", f"?id={RECIPIENT}&mc_eid=1", f"/{RECIPIENT}"]
MARKS += ["/jo%40corp.example", "#jo@corp.example", "?jo@corp.example", f"?gclid=1#X{RECIPIENT}"]
MARKS += ["?e=sean.o'brien@corp.example", "/o%E2%80%99neil%40corp.example", "?e=иван@почта.рф"]
MARKS += ["?e=josé.garcía@münchen.example", "?e=jos%E9@corp.xn--p1ai", "#zoë.d'arc@corp.example"]
MARKS += [f"?e={base64(name)}" for name in ("zoë.o'neil@corp.example", "иван@почта.рф")]


def disguised(link, chance):
    """With a mark of its recipient, and in some wrappers and redirectors."""
    link += chance.choice(MARKS)
    for _ in range(chance.randrange(4)):
        link = chance.choice(chance.choice([WRAPS, WRAPS, CARRIERS]))(link)
    return link
