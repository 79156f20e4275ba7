from askance.watch.alerts.pseudonyms import Pseudonyms


def test_all_ways_of_typing_a_name_share_one_pseudonym():
    pseudonyms = Pseudonyms("a made-up key " * 3)
    spellings = ["Jos\u00e9 Ruiz", "JOSE\u0301 RUIZ", " jos\u00e9\u00a0 ruiz"]
    assert len(set(map(pseudonyms.of, spellings))) == 1
    assert pseudonyms.of("Jose Ruiz") != pseudonyms.of(spellings[0])
