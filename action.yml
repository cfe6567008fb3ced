name: corpus-datasheet
description: Fails when a dataset's datasheet, attribution or licence texts are stale, and attaches the rebuild as a patch.
branding: { icon: file-text, color: blue }

inputs:
  working-directory:
    description: The dataset's folder.
    default: .
  base:
    description: The commit that appendOnly is checked against.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  strict:
    description: Whether warnings fail.
    default: "false"
  artifact-name:
    description: The name of the artifact that holds the patch.
    default: datasheet-patch

runs:
  using: composite
  steps:
    - name: Build corpus-datasheet
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --no-audit --no-fund
    - name: Check the dataset
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DATASHEET_BASE: ${{ inputs.base }}
        DATASHEET_STRICT: ${{ inputs.strict }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
    - name: Attach the rebuild
      if: ${{ !cancelled() && steps.check.outputs.patch != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.check.outputs.patch }}
