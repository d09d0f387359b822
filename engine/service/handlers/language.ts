import * as z from "zod";
import {
  complete as completeAt,
  hover as hoverAt,
  scenarioJsonSchema,
  TEMPLATES,
} from "../../scenario";
import { knownNames } from "../../scenario/other-builds";
import { withCatalogKeys } from "../../scenario/schema/catalog-keys";
import { editorVocabulary } from "../editor-vocabulary";
import { noParams, scenarioInput, type Handler } from "../handler";

const positionInput = scenarioInput.extend({ line: z.int().min(1), column: z.int().min(1) });

export const schema: Handler<"schema"> = {
  params: noParams,
  handle: (_, { assets }) => withCatalogKeys(scenarioJsonSchema(), knownNames(assets, [])),
};

export const templates: Handler<"templates"> = { params: noParams, handle: () => TEMPLATES };

export const complete: Handler<"complete"> = {
  params: positionInput,
  handle: ({ scenario, patchFiles = [], ...position }, { assets }) =>
    completeAt(scenario.text, position, editorVocabulary(assets, patchFiles), scenario.name),
};

export const hover: Handler<"hover"> = {
  params: positionInput,
  handle: ({ scenario, patchFiles = [], ...position }, { assets }) =>
    hoverAt(scenario.text, position, editorVocabulary(assets, patchFiles), scenario.name),
};
