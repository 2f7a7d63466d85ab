//! The exact files of each built-in model. The hashes are as `sha256sum` prints them.

use std::fmt::Display;
use std::path::Path;

use super::checksum;
use super::name::ModelName;

pub const OCR_DETECTOR: &str = "PaddlePaddle/PP-OCRv6_small_det_onnx";
pub const OCR_READER: &str = "PaddlePaddle/PP-OCRv6_small_rec_onnx";

/// Each file with its SHA-256.
type Files = &'static [(&'static str, &'static str)];

pub struct Pins {
    model: &'static str,
    /// A commit on the hub that has the published files.
    pub revision: &'static str,
    published: Files,
    /// What kb makes of those, which is all that a models folder holds. It is the same on every machine.
    pub compiled: Files,
}

pub fn of(name: &ModelName) -> Option<&'static Pins> {
    ALL.iter().find(|pins| pins.model == name.as_str())
}

pub fn published(name: &ModelName, file: &str) -> Option<&'static str> {
    of(name)?.published.iter().find(|(pinned, _)| *pinned == file).map(|(_, sha256)| *sha256)
}

/// Whether `folder` has this published file, and with the pinned content if there is a pin.
pub fn accepts(name: &ModelName, folder: &Path, file: &str) -> bool {
    let path = folder.join(file);
    published(name, file).map_or_else(|| path.exists(), |sha256| checksum::matches(&path, sha256))
}

pub fn mismatch(what: impl Display) -> String {
    format!("{what} does not match the model's pinned SHA-256, so it is not used")
}

static ALL: [Pins; 10] = [
    Pins {
        model: "sentence-transformers/all-MiniLM-L6-v2",
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        published: &[
            ("config.json", "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
            ("tokenizer.json", "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
            ("model.safetensors", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
        ],
        compiled: &[
            ("graph.onnx", "1eb327f15d41b79b5ffc5051c847b8d370da0c34ec22dbbf9c3ba11326456d09"),
            ("tokenizer.json", "be31104b6f24999221b2d3c998f415a4ed94b29fdf35ac7d72fba1fc7aacd4ce"),
            ("weights.data", "4a0e92b52b15bd76c0992b7342ca113cac1291fb2e834d8e4bb58b0e1d0db2b2"),
        ],
    },
    Pins {
        model: "ibm-granite/granite-embedding-small-english-r2",
        revision: "2ab6fa8ea2d674564defd37171ae19079b864b33",
        published: &[
            ("config.json", "154518e6452854eb11123ce433d165f2773437aa0f36935d2204249b2c327198"),
            ("tokenizer.json", "6c8aaa9a542084f2457eab775d4eeb51f92a70c0fd9de28d5edb0ddec3c08d30"),
            ("model.safetensors", "dcbfaf2ee50d358763cbc0c08e5b045ecbf6aeb02dc0e86ffb910029bf9ebb5f"),
        ],
        compiled: &[
            ("graph.onnx", "f7531558fa841cbf6f913c085b99b9c9231a015ff443aa69b02c1879716dff33"),
            ("tokenizer.json", "b770430cff608880a6a715b6f6ff58b5e0deaf9b867aba394430dfa4e4db340a"),
            ("weights.data", "f12d0fe38808e56851201d5cc44374db38f19d0668b00d70df5b4bdf66bab8c1"),
        ],
    },
    Pins {
        model: "ibm-granite/granite-embedding-97m-multilingual-r2",
        revision: "835ad14087e140460703cf0fae09f97d469d65c2",
        published: &[
            ("config.json", "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc"),
            ("tokenizer.json", "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"),
            ("model.safetensors", "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"),
        ],
        compiled: &[
            ("graph.onnx", "95a16500f85ff1b3089c81d394cc061af764d5fa95065ab50a0b6199e1975a69"),
            ("tokenizer.json", "ccb055e77012f560113b24d3c3cf0ba123e556a5882e51014da808d380f48d0e"),
            ("weights.data", "3b6ba198145ee13893bab190a08ad9208165a2b42ecf6859d396c46a5de17eea"),
        ],
    },
    Pins {
        model: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        published: &[
            ("config.json", "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
            ("tokenizer.json", "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
            ("model.safetensors", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
        ],
        compiled: &[
            ("graph.onnx", "56d776d91eb82ebf5015d5a89b664cbea493c64191f32af736d235ce82398be7"),
            ("tokenizer.json", "15d251f5c8be0ba413c23f6ccdc5e8c8dc96dde8e0c48f1cb81328caa436f77e"),
            ("weights.data", "c2ff60eb44ed0356bc82ab667cd390576f0863a203a08be7bebce819be01e32d"),
        ],
    },
    Pins {
        model: "cross-encoder/ms-marco-MiniLM-L6-v2",
        revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
        published: &[
            ("config.json", "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
            ("tokenizer.json", "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
            ("model.safetensors", "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
        ],
        compiled: &[
            ("graph.onnx", "9d3a1a215575fbe412eb415ab37cdbf7082b1b46deee27e5acd30e1ec2441055"),
            ("tokenizer.json", "be31104b6f24999221b2d3c998f415a4ed94b29fdf35ac7d72fba1fc7aacd4ce"),
            ("weights.data", "8b9197277ddcd1a955825263588559d859db3e521611746d5770f5a2cc6ad490"),
        ],
    },
    Pins {
        model: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        revision: "1427fd652930e4ba29e8149678df786c240d8825",
        published: &[
            ("config.json", "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77"),
            ("tokenizer.json", "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626"),
            ("model.safetensors", "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4"),
        ],
        compiled: &[
            ("graph.onnx", "690a54f120ea26daeced432cdd74ce4162dd75a301842662b8f5752fa67512ee"),
            ("tokenizer.json", "15d251f5c8be0ba413c23f6ccdc5e8c8dc96dde8e0c48f1cb81328caa436f77e"),
            ("weights.data", "9c85936b488bcf57e059afc567b8fd2062f0eefd156aa86452e6f4a58195b0d5"),
        ],
    },
    Pins {
        model: "google/flan-t5-base",
        revision: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
        published: &[
            ("config.json", "7c1853dbfa0e4aac093eb109a358b6ab25fe86b7c15185a91322f0ed26f0f940"),
            ("tokenizer.json", "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a"),
            ("model.safetensors", "1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8"),
        ],
        compiled: &[
            ("decoder.onnx", "21652dc0046df8505053baaa99cc4097f6c748b9a9effb4447e1fd234b98116a"),
            ("encoder.onnx", "36e623dc40bdc5220c45dd3880e64ece00a8bfc723704e6e6fd9512dd7cb2d9c"),
            ("tokenizer.json", "c17f7ef241ec5d62b7995a6639fc6bc13f7229b87280a9bccfdb2932b3c67967"),
            ("weights.data", "1fa6cffffabca7b7e9cfcefdeb28af7cc69075fc7dbd2ad7fae270a293ae32a9"),
        ],
    },
    Pins {
        model: "google/flan-t5-large",
        revision: "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
        published: &[
            ("config.json", "bfa5beeb5a4630a97f043f071b9b5d858c842604cff5db874680f33b56090c8c"),
            ("tokenizer.json", "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a"),
            ("model.safetensors", "a9dd06ce490f139af36e9eb77dd3758b4fd07a08a73d5a1abe5ff2591e2d388e"),
        ],
        compiled: &[
            ("decoder.onnx", "764a2d56447d49a25095ee248974ac3651dcbafa0211ac1805bda706f9bae16e"),
            ("encoder.onnx", "3c36fe2f5449e6fc55028cb469cb37dc08a9f10704eb92770813fabe694859fe"),
            ("tokenizer.json", "c17f7ef241ec5d62b7995a6639fc6bc13f7229b87280a9bccfdb2932b3c67967"),
            ("weights.data", "e95f7543d3ca99d06f0fb1abccfdfdedd136f70f10769213ba74c75302bf4868"),
        ],
    },
    Pins {
        model: OCR_DETECTOR,
        revision: "28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
        published: &[("inference.onnx", "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e")],
        compiled: &[],
    },
    Pins {
        model: OCR_READER,
        revision: "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
        published: &[
            ("inference.onnx", "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634"),
            ("inference.yml", "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1"),
        ],
        compiled: &[],
    },
];
