import mammoth from 'mammoth';
import { UserError } from '../../contract/errors.ts';
import { bytes } from '../../present/wording.ts';
import { checkZip } from '../zip.ts';
import { readHtml } from './html.ts';
import { DOCUMENT_LIMITS } from './limits.ts';
import { pastLimit, unreadable, type Section } from './section.ts';

const PICTURES_AND_FONTS = /\/(media|embeddings|fonts)\//;

async function checkParts(path: string): Promise<void> {
  const unpacked = { all: 0, text: 0 };
  await checkZip(path, (name, size) => {
    unpacked.all += size;
    if (!PICTURES_AND_FONTS.test(name)) unpacked.text += size;
    if (unpacked.text > DOCUMENT_LIMITS.textBytes) throw pastLimit(`${bytes(DOCUMENT_LIMITS.textBytes)} of XML`);
    if (unpacked.all > DOCUMENT_LIMITS.fileBytes) throw pastLimit(`${bytes(DOCUMENT_LIMITS.fileBytes)}, unpacked`);
  });
}

export async function readWord(path: string): Promise<Section[]> {
  try {
    await checkParts(path);
    const { value } = await mammoth.convertToHtml(
      { path },
      {
        styleMap: ["p[style-name='Title'] => h1:fresh"],
        includeEmbeddedStyleMap: false,
        externalFileAccess: false,
        convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
      },
    );
    return readHtml(value);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw unreadable(
      'cannot be read as a Word file: it is cut short, damaged or of another kind. Save it again as .docx',
    );
  }
}
