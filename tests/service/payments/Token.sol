// SPDX-License-Identifier: MIT
pragma solidity ^0.8.26;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC3009} from "@openzeppelin/contracts/token/ERC20/extensions/draft-ERC3009.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";

contract Token is ERC3009 {
    constructor() ERC20("Test Dollar", "TD") EIP712("Test Dollar", "1") {}

    function decimals() public pure override returns (uint8) {
        return 6;
    }

    function setBalance(address owner, uint256 units) external {
        _burn(owner, balanceOf(owner));
        _mint(owner, units);
    }
}

// The one function of Multicall3, which public chains have, that the facilitator calls.
contract Multicall {
    struct Call {
        address target;
        bytes data;
    }

    struct Result {
        bool success;
        bytes data;
    }

    function tryAggregate(bool, Call[] calldata calls) external returns (Result[] memory results) {
        results = new Result[](calls.length);
        for (uint256 i = 0; i < calls.length; i++) {
            (results[i].success, results[i].data) = calls[i].target.call(calls[i].data);
        }
    }
}
