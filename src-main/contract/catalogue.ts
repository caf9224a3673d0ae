/** Public datasets that Spanwise can fetch from their publishers. None of them ships with it. */
export interface CatalogueEntry {
  key: string;
  title: string;
  domain: string;
  part: 'train' | 'dev';
  questions: number;
  credit: string;
  licence: string;
  url: string;
  checksum: { algorithm: 'sha256' | 'md5'; hex: string };
}

type Part = [questions: number, checksum: string];
type Parts = { train?: Part; dev: Part };

const CC_BY_SA = 'CC BY-SA 4.0';
const partsOf = (parts: Parts): ['train' | 'dev', Part][] => Object.entries(parts) as ['train' | 'dev', Part][];

const squad = (version: string, credit: string, parts: Parts): CatalogueEntry[] =>
  partsOf(parts).map(([part, [questions, hex]]) => ({
    key: `squad-${version}-${part}`,
    title: `SQuAD ${version}`,
    domain: `squad-${version}`,
    part,
    questions,
    credit,
    licence: CC_BY_SA,
    url: `https://rajpurkar.github.io/SQuAD-explorer/dataset/${part}-v${version}.json`,
    checksum: { algorithm: 'sha256', hex },
  }));

const mrqa = (domain: string, file: string, credit: string, licence: string, parts: Parts): CatalogueEntry[] =>
  partsOf(parts).map(([part, [questions, hex]]) => ({
    key: `mrqa-${domain}-${part}`,
    title: `${file} (MRQA)`,
    domain,
    part,
    questions,
    credit: `${credit}, through MRQA 2019 (Fisch et al.)`,
    licence,
    url: `https://s3.us-east-2.amazonaws.com/mrqa/release/v2/${part}/${file}.jsonl.gz`,
    checksum: { algorithm: 'md5', hex },
  }));

const UNSTATED = "Not stated by MRQA: see the authors' terms";

export const CATALOGUE: CatalogueEntry[] = [
  ...squad('1.1', 'Rajpurkar et al., 2016', {
    train: [87_599, '3527663986b8295af4f7fcdff1ba1ff3f72d07d61a20f487cb238a6ef92fd955'],
    dev: [10_570, '95aa6a52d5d6a735563366753ca50492a658031da74f301ac5238b03966972c9'],
  }),
  ...squad('2.0', 'Rajpurkar et al., 2018', {
    train: [130_319, '68dcfbb971bd3e96d5b46c7177b16c1a4e7d4bdef19fb204502738552dede002'],
    dev: [11_873, '80a5225e94905956a6446d296ca1093975c4d3b3260f1d6c8f68bc2ab77182d8'],
  }),
  ...mrqa('squad', 'SQuAD', 'Rajpurkar et al., 2016', CC_BY_SA, {
    train: [86_588, 'efd6a551d2697c20a694e933210489f8'],
    dev: [10_507, '05f3f16c5c31ba8e46ff5fa80647ac46'],
  }),
  ...mrqa('newsqa', 'NewsQA', 'Trischler et al., 2017', UNSTATED, {
    train: [74_160, '182f4e977b849cb1dbfb796030b91444'],
    dev: [4212, '5c188c92a84ddffe2ab590ac7598bde2'],
  }),
  ...mrqa('natural-questions', 'NaturalQuestionsShort', 'Kwiatkowski et al., 2019', 'CC BY-SA 3.0', {
    train: [104_071, 'e27d27bf7c49eb5ead43cef3f41de6be'],
    dev: [12_836, 'c0347eebbca02d10d1b07b9a64efe61d'],
  }),
  ...mrqa('duorc', 'DuoRC.ParaphraseRC', 'Saha et al., 2018', UNSTATED, {
    dev: [1501, 'b325c0ad2fa10e699136561ee70c5ddd'],
  }),
  ...mrqa('race', 'RACE', 'Lai et al., 2017', 'Non-commercial research only', {
    dev: [674, 'ba8063647955bbb3ba63e9b17d82e815'],
  }),
  ...mrqa('relation-extraction', 'RelationExtraction', 'Levy et al., 2017', UNSTATED, {
    dev: [2948, '266be75954fcb31b9dbfa9be7a61f088'],
  }),
];
