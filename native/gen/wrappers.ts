/** Writes a module out for TypeScript: a typed wrapper for each operation, and field accessors. */
import { exportsOf, fingerprintOf, getInputLengths, getOutputLength } from './emit.ts';
import {
  type Field,
  getData,
  getFields,
  getInputs,
  getOptionValues,
  isSecret,
  type Module,
  type Operation,
  type Value,
} from './manifest.ts';

const capitalize = (name: string): string => name.replace(/./, (letter) => letter.toUpperCase());

/** A `CopyPolicy` of src/bindings/layout.ts. */
const getCopyPolicy = ({ bytes, isReadTwice }: Value): string =>
  isReadTwice ? 'always' : bytes > 0 ? 'never' : 'async';

/** Properties that have their default value are left out. */
function formatShape(op: Operation, id: number): string {
  const lengths = getInputLengths(op);
  const updatedLengths = getInputs(op).map((input) => (input.isUpdated ? input.public : 0));
  if (op.lanes && updatedLengths.some(Boolean)) throw new Error('lanes cannot update an input');
  const shape = {
    id,
    inputLengths: op.packedInputs ? [lengths.reduce((a, b) => a + b)] : lengths,
    outputLength: getOutputLength(op),
    ...(op.data && { copyPolicies: getData(op).map(getCopyPolicy) }),
    ...(updatedLengths.some(Boolean) && { updatedLengths }),
    ...(!isSecret(op) && { isPublic: true }),
  };
  return JSON.stringify(shape)
    .replaceAll(/"(\w+)":/g, '$1: ')
    .replaceAll(',', ', ');
}

function formatWrapper(className: string, name: string, op: Operation, id: number): string {
  const [option] = Object.keys(op.option ?? {});
  const inputs = op.packedInputs ? [op.packedInputs] : Object.keys(op.inputs ?? {});
  const data = Object.keys(op.data ?? {});
  const optionType = getOptionValues(op).includes(0) ? '?: number | undefined' : ': number';
  const properties = [
    ...inputs.map((input) => `${input}: Uint8Array`),
    ...data.map((parameter) => `${parameter}?: Uint8Array | undefined`),
    ...(option ? [option + optionType] : []),
  ];
  const output = getOutputLength(op) < 0 ? ', VariableOutput' : '';
  const values = [option ? `a.${option}` : 0, ...[...inputs, ...data].map((key) => `a.${key}`)];
  return `export const ${name}: ${className}<{ ${properties.join('; ')} }${output}> =
  /* @__PURE__ */ new ${className}(nativeModule, (a) => [${values.join(', ')}], ${formatShape(op, id)});
`;
}

/** A field of one byte is read as a number, and any other as a view. */
function formatAccessor([kind, name, offset, length]: Field): string {
  const [type, value] =
    length === 1
      ? ['number', `${kind}[${offset}] as number`]
      : ['Uint8Array', `${kind}.subarray(${offset}, ${offset + length})`];
  return `export const get${capitalize(kind)}${capitalize(name)} = (${kind}: Uint8Array): ${type} => ${value};\n`;
}

export function formatWrappers(module: Module): string {
  const { name, addon, wasm, isSingleOnly } = module;
  const className = isSingleOnly ? 'Operation' : 'BatchOperation';
  const files = Object.entries({ simd: wasm.simd, plain: wasm.plain }).filter(([, build]) => build);
  const wrappers = Object.entries(module.operations).map(([title, op], id) =>
    formatWrapper(className, title, op, id),
  );
  const body = `${exportsOf({ ...module.constants, ...module.metadata })}
export const nativeModule: NativeModule = /* @__PURE__ */ new NativeModule({ name: '${name}', addon: '${addon}', fingerprint: ${fingerprintOf(module)}, ${files.map(([kind]) => kind).join(', ')} });

${wrappers.join('')}
${getFields(module).map(formatAccessor).join('')}`;
  const names = [...body.matchAll(/^export const (\w+)/gm)].map(([, exported]) => exported);
  // The WebAssembly comes first in a bundle, where gzip codes its text 2 KB shorter.
  return `${files.map(([kind, build]) => `import ${kind} from './${build?.name}.ts';\n`).join('')}import { NativeModule } from '../bindings/native-module.ts';
import { ${className} } from '../bindings/${isSingleOnly ? '' : 'batch-'}operation.ts';
import type { VariableOutput } from '../bindings/operation.ts';

${body}
export default { ${names.join(', ')} } as const;
`;
}
